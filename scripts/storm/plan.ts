import { Random } from "../../test/support/random.ts";

export const FAULTS = [
  "kill client",
  "freeze client",
  "kill listener",
  "restart listener",
  "freeze listener",
  "sleep listener",
  "kill relay",
  "freeze relay",
  "kill herdr",
  "freeze herdr",
  "kill tmux",
  "freeze tmux",
  "kill agent",
  "cut link",
  "stall link",
  "fill mailbox",
  "fill store",
] as const;

/** How long a call waits for its answer. It is short, so that many deadlines pass during a fault. */
export const TIMEOUT_S = 2;

/** In percent. The person makes the last four kinds of call, and a client makes every other. */
const SHARES = {
  copy: 35,
  info: 24,
  open: 4,
  notify: 5,
  ask: 4,
  hook: 6,
  permission: 3,
  review: 3,
  forward: 2,
  drop: 2,
  draft: 2,
  message: 5,
  traffic: 5,
};
export type Command = keyof typeof SHARES;
const MIX = Object.entries(SHARES).flatMap(([command, share]) => Array<Command>(share).fill(command as Command));
const PLACES = ["desk", "desk", "herdr", "tmux"] as const;

/** Longer than the silence after which a link is given up, and than a request may wait. */
const LONG_FREEZE_MS = 17_000;
/** The longer is past the time for which a listener counts as present. */
const [SHORT_SLEEP_MS, LONG_SLEEP_MS] = [1500, 35_000];
/** A shorter storm would be over before one long freeze is. */
const LONG_STORM = 2000;

export interface Fault {
  kind: (typeof FAULTS)[number];
  /** Chooses among the victims that there are at the time. */
  lot: number;
  ms: number;
}

export interface Step {
  index: number;
  command: Command;
  site: number;
  place: (typeof PLACES)[number];
  /** Set on a review with an even index and on the next, which other agents ask for in one repository. */
  paired: boolean;
  /** These strike as the call begins. */
  faults: Fault[];
}

export function tokenOf({ index }: Pick<Step, "index">): string {
  return `call-${index}`;
}

export function indexOf(token: string): number {
  return Number(token.slice("call-".length));
}

/** Its length is all that the answer to a `copy` tells, so that differs between calls that are near in time. */
export function payloadOf(step: Pick<Step, "index">): string {
  return `${`${tokenOf(step)}|`.padEnd(20 + (step.index % 1000), ".")}\n`;
}

/** All that a seed decides. How the steps interleave is up to the system. */
export function* planOf(seed: number, calls: number, leftOut: readonly (Fault["kind"] | Command)[]): Generator<Step> {
  const random = new Random(Bun.hash.crc32(String(seed)));
  const faults = new Map<number, Fault[]>();
  for (const kind of FAULTS.filter((kind) => !leftOut.includes(kind))) {
    for (let round = 0; round < roundsOf(kind, calls); round++) {
      const fault = { kind, lot: random.below(2 ** 20), ms: lengthOf(kind, calls, random) };
      // Not at the very start, when nothing is under way yet, nor at the end.
      const index = Math.floor(calls * 0.1) + random.below(Math.ceil(calls * 0.8));
      faults.set(index, [...(faults.get(index) ?? []), fault]);
    }
  }
  const mix = MIX.filter((command) => !leftOut.includes(command));
  let last: Step | undefined;
  for (let index = 0; index < calls; index++) {
    const twin = index % 2 === 1 && last?.paired ? last : undefined;
    const command = twin?.command ?? random.pick(mix);
    // The first site is the listeners' own computer, to which nothing is forwarded.
    const site = twin?.site ?? (command === "traffic" ? 1 + random.below(2) : random.below(3));
    const paired = twin !== undefined || (command === "review" && index % 2 === 0);
    last = { index, command, site, place: random.pick(PLACES), paired, faults: faults.get(index) ?? [] };
    yield last;
  }
}

function lengthOf(kind: Fault["kind"], calls: number, random: Random): number {
  if (kind === "sleep listener") return calls >= LONG_STORM ? LONG_SLEEP_MS : SHORT_SLEEP_MS;
  return calls >= LONG_STORM && random.below(20) === 0 ? LONG_FREEZE_MS : 50 + random.below(1000);
}

/** A long storm spaces out the faults that hold up every caller, or it would be spent in waiting. */
function roundsOf(kind: Fault["kind"], calls: number): number {
  if (kind.endsWith("client")) return Math.ceil(calls / 50);
  // One listener would otherwise sleep for most of the storm.
  if (kind === "sleep listener") return Math.ceil(calls / 4000);
  return Math.ceil(Math.max(Math.min(calls / 400, 10), calls / 2500));
}
