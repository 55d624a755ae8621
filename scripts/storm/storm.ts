import { auditEffects, auditEndings, auditListeners, auditStores, type Breach, endingOf } from "./audit.ts";
import { Callers, type Run, tokenOf } from "./callers.ts";
import { Faults } from "./faults.ts";
import { Person } from "./person.ts";
import { planOf } from "./plan.ts";
import { sweepUp } from "./remains.ts";
import { World } from "./world.ts";

export interface Weather {
  seed: number;
  calls: number;
  /** How long past its deadline a client may live, since it needs a core to start and to end. */
  slackMs: number;
}

export interface Outcome {
  breaches: Breach[];
  faults: Faults["struck"];
  /** For each verb, how many runs ended in which way. */
  endings: Record<string, Record<string, number>>;
  /** The furthest that a client lived past its deadline. */
  overrunMs: number;
  /** Answers that were collected only after the faults had ended. */
  late: number;
  swept: number;
}

export async function storm({ seed, calls, slackMs }: Weather, signal?: AbortSignal): Promise<Outcome> {
  await using world = new World();
  await world.build();
  const callers = new Callers(world, slackMs);
  const faults = new Faults(world, callers);
  const person = new Person();
  const leaving = new AbortController();
  const answering = world.listeners.map((listener) => person.answerAll(listener, leaving.signal));
  const breaches: Breach[] = [];
  let late = 0;
  try {
    await callers.follow(planOf(seed, calls), (step) => faults.strike(step.faults), signal);
    await faults.over();
    signal?.throwIfAborted();
    await Promise.all(world.listeners.map((listener) => listener.connected()));
    const owed = [...callers.standing].filter(([, id]) => person.answered.has(id));
    late = owed.length;
    await Promise.all(
      owed.map(async ([step, id]) => {
        const { code, stderr } = await callers.collect(step, id);
        if (code !== 0) breaches.push(["lost answer", `${tokenOf(step)}: ${stderr.trim()}`]);
      }),
    );
  } finally {
    leaving.abort();
    await Promise.all(answering);
  }
  const { runs } = callers;
  const remains = await sweepUp(world);
  return {
    breaches: [
      ...breaches,
      ...faults.failures.map((failure): Breach => ["crash", failure]),
      ...auditEndings(runs),
      ...auditEffects(runs, world, person),
      ...auditStores(runs, world),
      ...auditListeners(world),
      ...remains.breaches,
    ],
    faults: faults.struck,
    endings: tally(runs),
    overrunMs: runs.reduce((most, { ms, frozenMs, deadlineMs }) => Math.max(most, ms - frozenMs - deadlineMs), 0),
    late,
    swept: remains.swept,
  };
}

function tally(runs: Run[]): Outcome["endings"] {
  const endings: Outcome["endings"] = {};
  for (const run of runs) {
    const ending = endingOf(run);
    endings[run.verb] = { ...endings[run.verb], [ending]: (endings[run.verb]?.[ending] ?? 0) + 1 };
  }
  return endings;
}
