/** The pauses between retries. Each pause is twice the one before, up to `longestMs`. */
export class Backoff {
  private ms: number;

  constructor(
    private readonly shortestMs: number,
    private readonly longestMs: number,
  ) {
    this.ms = shortestMs;
  }

  /** Returns how long to pause now, in milliseconds. */
  next(): number {
    const { ms } = this;
    this.ms = Math.min(ms * 2, this.longestMs);
    return ms;
  }

  reset(): void {
    this.ms = this.shortestMs;
  }
}
