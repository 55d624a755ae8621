import { Random } from "../../test/support/random.ts";

export const FAULTS = [
  "kill client",
  "freeze client",
  "kill listener",
  "freeze listener",
  "kill relay",
  "freeze relay",
  "kill herdr",
  "freeze herdr",
  "cut link",
  "stall link",
] as const;
const MIX = ["copy", "copy", "copy", "copy", "copy", "info", "info", "open", "notify", "ask"] as const;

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
  command: (typeof MIX)[number];
  site: number;
  inHerdr: boolean;
  /** These strike as the call begins. */
  faults: Fault[];
}

/** All that a seed decides. How the steps interleave is up to the system. */
export function planOf(seed: number, calls: number): Step[] {
  const random = new Random(Bun.hash.crc32(String(seed)));
  const steps = Array.from(
    { length: calls },
    (_, index): Step => ({
      index,
      command: random.pick(MIX),
      site: random.below(3),
      inHerdr: random.below(4) === 0,
      faults: [],
    }),
  );
  for (const kind of FAULTS) {
    const count = Math.ceil(calls / (kind.endsWith("client") ? 50 : 400));
    for (let round = 0; round < count; round++) {
      const long = calls >= LONG_STORM && random.below(20) === 0;
      const fault = { kind, lot: random.below(2 ** 20), ms: long ? LONG_FREEZE_MS : 50 + random.below(1000) };
      // Not at the very start, when nothing is under way yet, nor at the end.
      steps[Math.floor(calls * 0.1) + random.below(Math.ceil(calls * 0.7))]?.faults.push(fault);
    }
  }
  return steps;
}
