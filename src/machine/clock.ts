/** Clocks that differ by less than this count as the same, so that all listeners give an event one time. */
const SAME_CLOCK_MS = 2000;

/** Converts between a machine's times and ours, for as long as one connection lasts. */
export class MachineClock {
  private least?: number;

  /** Takes the machine's time, as a message had it. A delay on the link only adds to the gap, so the least is kept. */
  hear(now: number): void {
    this.least = Math.min(this.least ?? Number.POSITIVE_INFINITY, Date.now() - now);
  }

  /** A date in the future counts as now. */
  ours(time: number): number {
    return Math.max(0, Math.min(Date.now(), time + this.ahead));
  }

  theirs(time: number): number {
    return time - this.ahead;
  }

  private get ahead(): number {
    return Math.abs(this.least ?? 0) < SAME_CLOCK_MS ? 0 : (this.least ?? 0);
  }
}
