/** The pauses between tries: each is twice the one before, up to the longest. */
export class Backoff {
  private ms: number;

  constructor(
    private readonly shortestMs: number,
    private readonly longestMs: number,
  ) {
    this.ms = shortestMs;
  }

  /** How long to pause now, in milliseconds. */
  next(): number {
    const { ms } = this;
    this.ms = Math.min(ms * 2, this.longestMs);
    return ms;
  }

  reset(): void {
    this.ms = this.shortestMs;
  }
}
