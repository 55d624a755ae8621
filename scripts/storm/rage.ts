import { Semaphore } from "../../src/async/semaphore.ts";
import { codeOf, messageOf } from "../../src/protocol/errors.ts";
import { until } from "../../test/support/wait.ts";
import type { Agents } from "./agents.ts";
import { checkAgreement } from "./agreement.ts";
import { Callers } from "./callers.ts";
import { judge } from "./endings.ts";
import { Faults } from "./faults.ts";
import { Hooks } from "./hooks.ts";
import type { Breach, Ledger } from "./ledger.ts";
import { Messages } from "./messages.ts";
import { Person } from "./person.ts";
import { type Command, planOf, type Step, tokenOf } from "./plan.ts";
import { Traffic } from "./traffic.ts";
import { Viewer, viewerFor } from "./viewer.ts";
import { DEADLINE_MS, type Privileges, type Site, type World } from "./world.ts";
import { Writer } from "./writer.ts";

const COLLECTORS = 16;

export interface Weather extends Privileges {
  seed: number;
  calls: number;
  /** How many call at once. */
  callers: number;
  /** How long past its deadline a client may live, since it needs a core to start and to end. */
  slackMs: number;
}

export interface Onlooker {
  signal?: AbortSignal;
  onCall?(step: Step): void;
  onFinding?(breach: Breach): void;
}

type Deed = (step: Step, site: Site, viewer: Viewer) => Promise<void>;

/** Makes the calls and the faults, and then collects what is still owed. Gives how many answers that was. */
export async function rage(
  { world, agents, ledger }: { world: World; agents: Agents; ledger: Ledger },
  weather: Weather,
  { signal, onCall }: Onlooker,
): Promise<number> {
  const viewers = world.listeners.map((listener) => new Viewer(listener));
  const [hooks, messages, traffic] = [
    new Hooks(viewers, ledger),
    new Messages(agents, ledger),
    new Traffic(world, ledger),
  ];
  const callers = new Callers(world, hooks, weather.slackMs, (run) => judge(run, world, ledger));
  const faults = new Faults({ world, callers, agents, viewers }, ledger, weather.slackMs);
  const writers = new Map(viewers.map((viewer) => [viewer, new Writer(viewer, ledger)]));
  const deeds: Partial<Record<Command, Deed>> = {
    drop: (step, site, viewer) => (writers.get(viewer) as Writer).drop(step, site),
    draft: (step, _, viewer) => (writers.get(viewer) as Writer).type(step),
    message: (...parts) => messages.send(...parts),
    traffic: (...parts) => traffic.send(...parts),
  };
  const steps = stepsOf(weather);
  const caller = async (): Promise<void> => {
    for (const step of steps) {
      if (signal?.aborted) return;
      const [deed, site] = [deeds[step.command], world.sites[step.site] as Site];
      const calling = deed ? attempt(deed, step, site, viewerFor(viewers, step.index), ledger) : callers.call(step);
      faults.strike(step.faults);
      onCall?.(step);
      await calling;
    }
  };
  const leaving = new AbortController();
  const sitting = [
    ...viewers.map((viewer) => viewer.keepOpen(leaving.signal)),
    new Person(viewers, ledger).answerAll(leaving.signal),
  ];
  const seeAll = (): boolean => viewers.every((viewer) => viewer.sees());
  try {
    await Promise.all([
      agents.start(world),
      until(seeAll, "the windows", DEADLINE_MS).then(() => traffic.open(viewers)),
    ]);
    await until(() => viewers.every((viewer) => agents.areReachableFrom(viewer)), "the agents", DEADLINE_MS);
    await Promise.all(Array.from({ length: weather.callers }, caller)).finally(() => faults.over());
    await until(seeAll, "the links", DEADLINE_MS);
    const isIdle = (viewer: Viewer): boolean => viewer.window?.world.pending.length === 0;
    await until(() => viewers.every(isIdle), "the person to answer everything", DEADLINE_MS);
    // With the faults over, each machine must take a message.
    for (const [at, site] of world.sites.entries()) {
      const step = { index: weather.calls + at, command: "message" } as Step;
      await attempt(deeds.message as Deed, step, site, viewerFor(viewers, at), ledger);
    }
    await Promise.all([messages.settle(viewers), hooks.checkArrivals(), traffic.checkPorts()]);
    for (const writer of writers.values()) await writer.checkDrafts();
    await checkAgreement(viewers, ledger);
  } finally {
    leaving.abort();
    await Promise.all(sitting);
  }
  return collectLate(ledger, callers, stepsOf(weather));
}

function stepsOf({ seed, calls, smallDisks, ownLoopbacks }: Weather): Generator<Step> {
  return planOf(seed, calls, [
    ...(smallDisks ? [] : (["fill mailbox", "fill store"] as const)),
    ...(ownLoopbacks ? [] : (["traffic"] as const)),
  ]);
}

/** Makes one of the person's own calls, and enters it. */
async function attempt(deed: Deed, step: Step, site: Site, viewer: Viewer, ledger: Ledger): Promise<void> {
  const began = Date.now();
  const [ending, said = ""] = await deed(step, site, viewer).then(
    () => ["ok", ""],
    (error: unknown) => [
      ["timeout", "rate_limited"].find((code) => code === codeOf(error)) ?? "failed",
      messageOf(error),
    ],
  );
  const call = [tokenOf(step), step.command, step.command, site.name, "window", viewer.name];
  ledger.add("runs", ...call, ending, null, began, Date.now(), 0, said);
}

/** Once the faults are over, there is no excuse for an answer not to come. */
async function collectLate(ledger: Ledger, callers: Callers, steps: Iterable<Step>): Promise<number> {
  const sql = "SELECT token, id FROM shown WHERE token NOT IN (SELECT token FROM printed)";
  const owed = new Map(ledger.rows<[string, string]>(sql));
  const turns = new Semaphore(COLLECTORS);
  const collecting: Promise<{ code: number }>[] = [];
  for (const step of steps) {
    const id = owed.get(tokenOf(step));
    const seconds = id && ledger.has("answers", tokenOf(step)) ? DEADLINE_MS / 4000 : 1;
    if (id) collecting.push(turns.run(() => callers.wait(step, id, seconds)));
  }
  return (await Promise.all(collecting)).filter(({ code }) => code === 0).length;
}
