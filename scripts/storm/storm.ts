import { cpSync } from "node:fs";
import { Semaphore } from "../../src/async/semaphore.ts";
import { messageOf } from "../../src/protocol/errors.ts";
import { until } from "../../test/support/wait.ts";
import { audit } from "./audit.ts";
import { Callers } from "./callers.ts";
import { judge } from "./endings.ts";
import { Faults } from "./faults.ts";
import { type Breach, Ledger } from "./ledger.ts";
import { Person } from "./person.ts";
import { FAULTS, planOf, type Step, tokenOf } from "./plan.ts";
import { Recorder } from "./recorder.ts";
import { sweepUp } from "./remains.ts";
import { DEADLINE_MS, type Site, World } from "./world.ts";
import { Writer } from "./writer.ts";

const COLLECTORS = 16;
const RECORD_MS = 500;

export interface Weather {
  seed: number;
  calls: number;
  /** How many call at once. */
  callers: number;
  /** How long past its deadline a client may live, since it needs a core to start and to end. */
  slackMs: number;
  /** Whether this process may mount the disks that it fills. */
  smallDisks?: boolean;
}

export interface Onlooker {
  signal?: AbortSignal;
  onCall?(step: Step): void;
  onFinding?(breach: Breach): void;
}

export interface Outcome {
  breaches: Breach[];
  /** The folder with the ledger, the listeners' logs and their stores. It is kept only with a finding. */
  evidence?: string;
  faults: Record<string, number>;
  /** For each verb, how many runs ended in which way. */
  endings: Record<string, Record<string, number>>;
  /** The furthest that a client lived past its deadline. */
  overrunMs: number;
  /** Answers that were collected only after the faults had ended. */
  late: number;
  comments: number;
  swept: number;
}

export async function storm(weather: Weather, onlooker: Onlooker = {}): Promise<Outcome> {
  using ledger = new Ledger(onlooker.onFinding);
  await using world = new World();
  await world.build(weather.smallDisks);
  const recorder = new Recorder(world, ledger);
  const recording = setInterval(() => recorder.catchUp(), RECORD_MS);
  let [late, swept, collected] = [0, 0, false];
  try {
    late = await rage(world, ledger, weather, onlooker);
    collected = true;
    swept = await sweepUp(world, ledger);
  } catch (error) {
    // What has happened so far is still worth its checks.
    ledger.find("crash", `the storm could not go on: ${messageOf(error)}`);
  } finally {
    clearInterval(recording);
  }
  await world.stopListeners();
  recorder.catchUp();
  audit(world, ledger, collected);
  if (ledger.kept)
    for (const { name, state } of world.listeners) cpSync(`${state}/ovvi.sqlite`, `${ledger.folder}/${name}.sqlite`);
  return { ...summaryOf(ledger), late, swept };
}

/** Makes the calls and the faults, and then collects what is still owed. Gives how many answers that was. */
async function rage(world: World, ledger: Ledger, weather: Weather, { signal, onCall }: Onlooker): Promise<number> {
  const callers = new Callers(world, weather.slackMs, (run) => judge(run, ledger));
  const faults = new Faults(world, callers, ledger, weather.slackMs);
  const people = world.listeners.map((listener) => new Person(listener, ledger));
  const writers = people.map((person) => new Writer(person, ledger));
  const leaving = new AbortController();
  const answering = people.map((person) => person.answerAll(leaving.signal));
  const kinds = FAULTS.filter((kind) => weather.smallDisks || !kind.startsWith("fill"));
  const steps = planOf(weather.seed, weather.calls, kinds);
  const caller = async (): Promise<void> => {
    for (const step of steps) {
      if (signal?.aborted) return;
      const inWindow = step.command === "drop" || step.command === "draft";
      const writer = writers[step.index % writers.length] as Writer;
      const calling = inWindow ? writer.act(step, world.sites[step.site] as Site) : callers.call(step);
      faults.strike(step.faults);
      onCall?.(step);
      await calling;
    }
  };
  try {
    await until(() => people.every(({ window }) => window), "the windows", DEADLINE_MS);
    await Promise.all(Array.from({ length: weather.callers }, caller)).finally(() => faults.over());
    await Promise.all(world.listeners.map((listener) => listener.connected()));
    const idle = (): boolean => people.every(({ window }) => window?.world.pending.length === 0);
    await until(idle, "the person to answer everything", DEADLINE_MS);
    for (const writer of writers) await writer.checkDrafts();
  } finally {
    leaving.abort();
    await Promise.all(answering);
    for (const { window } of people) await window?.close();
  }
  return collectLate(ledger, callers, planOf(weather.seed, weather.calls, kinds));
}

/** Once the faults are over, there is no excuse for an answer not to come. */
async function collectLate(ledger: Ledger, callers: Callers, steps: Iterable<Step>): Promise<number> {
  const sql = "SELECT token, id FROM shown WHERE token NOT IN (SELECT token FROM printed)";
  const owed = new Map(ledger.rows<[string, string]>(sql));
  const turns = new Semaphore(COLLECTORS);
  const collecting: Promise<{ code: number }>[] = [];
  for (const step of steps) {
    const id = owed.get(tokenOf(step));
    const seconds = id && ledger.has("answered", tokenOf(step)) ? DEADLINE_MS / 4000 : 1;
    if (id) collecting.push(turns.run(() => callers.wait(step, id, seconds)));
  }
  return (await Promise.all(collecting)).filter(({ code }) => code === 0).length;
}

function summaryOf(ledger: Ledger): Omit<Outcome, "late" | "swept"> {
  const endings: Outcome["endings"] = {};
  const tally = "SELECT verb, ending, count(*) FROM runs GROUP BY verb, ending";
  for (const [verb, ending, count] of ledger.rows<[string, string, number]>(tally))
    endings[verb] = { ...endings[verb], [ending]: count };
  const number = (sql: string): number => ledger.rows<[number]>(sql)[0]?.[0] ?? 0;
  return {
    breaches: ledger.rows<Breach>("SELECT * FROM findings"),
    evidence: ledger.kept ? ledger.folder : undefined,
    faults: Object.fromEntries(ledger.rows<[string, number]>("SELECT kind, count(*) FROM faults GROUP BY kind")),
    endings,
    overrunMs: number("SELECT max(overrun) FROM runs"),
    comments: number("SELECT count(DISTINCT text) FROM comments"),
  };
}
