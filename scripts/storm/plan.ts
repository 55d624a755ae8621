import { Random } from "../../test/support/random.ts";

export const FAULTS = [
  "kill client",
  "freeze client",
  "kill listener",
  "restart listener",
  "freeze listener",
  "kill relay",
  "freeze relay",
  "kill herdr",
  "freeze herdr",
  "kill tmux",
  "freeze tmux",
  "cut link",
  "stall link",
  "fill mailbox",
  "fill store",
] as const;

/** In percent. The person makes a `drop` and a `draft` in the window, and a client makes every other call. */
const SHARES = {
  copy: 42,
  info: 30,
  open: 4,
  notify: 5,
  ask: 4,
  hook: 4,
  permission: 3,
  review: 2,
  forward: 2,
  drop: 2,
  draft: 2,
};
type Command = keyof typeof SHARES;
const MIX = Object.entries(SHARES).flatMap(([command, share]) => Array<Command>(share).fill(command as Command));
const PLACES = ["desk", "desk", "herdr", "tmux"] as const;

/** Longer than the silence after which a link is given up, and than a request may wait. */
const LONG_FREEZE_MS = 17_000;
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
  /** These strike as the call begins. */
  faults: Fault[];
}

export function tokenOf({ index }: Pick<Step, "index">): string {
  return `call-${index}`;
}

/** All that a seed decides. How the steps interleave is up to the system. */
export function* planOf(seed: number, calls: number, kinds: readonly Fault["kind"][]): Generator<Step> {
  const random = new Random(Bun.hash.crc32(String(seed)));
  const faults = new Map<number, Fault[]>();
  for (const kind of kinds) {
    for (let round = 0; round < roundsOf(kind, calls); round++) {
      const long = calls >= LONG_STORM && random.below(20) === 0;
      const fault = { kind, lot: random.below(2 ** 20), ms: long ? LONG_FREEZE_MS : 50 + random.below(1000) };
      // Not at the very start, when nothing is under way yet, nor at the end.
      const index = Math.floor(calls * 0.1) + random.below(Math.ceil(calls * 0.8));
      faults.set(index, [...(faults.get(index) ?? []), fault]);
    }
  }
  for (let index = 0; index < calls; index++) {
    const [command, site, place] = [random.pick(MIX), random.below(3), random.pick(PLACES)];
    yield { index, command, site, place, faults: faults.get(index) ?? [] };
  }
}

/** A long storm spaces out the faults that hold up every caller, or it would be spent in waiting. */
function roundsOf(kind: Fault["kind"], calls: number): number {
  if (kind.endsWith("client")) return Math.ceil(calls / 50);
  return Math.ceil(Math.max(Math.min(calls / 400, 10), calls / 2500));
}
