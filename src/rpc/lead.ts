/** How far any stream may run ahead of its reader. It bounds memory, and what a call can be stuck behind. */
export const LEAD_BYTES = 256 * 1024;
/** ssh itself runs only this far ahead, so a longer lead would gain nothing. */
export const LONGEST_LEAD_BYTES = 2 * 1024 * 1024;
/** How much slower than the fastest acknowledgement another may be before the lead shrinks. */
const QUEUE_MS = 25;

/**
 * What a stream has sent and its reader has not yet acknowledged. On a fast link with a long round trip, a short lead
 * would waste the link. On a slow link, a long lead would make every call wait behind it. So the lead grows only for as
 * long as nothing queues.
 */
export class Lead {
  private limit = LEAD_BYTES;
  private sent = 0;
  private read = 0;
  private quickestMs = Number.POSITIVE_INFINITY;
  private readonly unread: { end: number; time: number }[] = [];

  constructor(private readonly longest: number) {}

  get isFull(): boolean {
    return this.sent - this.read >= this.limit;
  }

  send(size: number, time: number): void {
    this.sent += size;
    if (this.longest > LEAD_BYTES) this.unread.push({ end: this.sent, time });
  }

  acknowledge(size: number, time: number): void {
    this.read = Math.min(this.sent, this.read + size);
    const index = this.unread.findIndex(({ end }) => end >= this.read);
    const latest = this.unread[index];
    if (!latest) return;
    this.unread.splice(0, index);
    const ms = time - latest.time;
    this.quickestMs = Math.min(this.quickestMs, ms);
    const change = ms < this.quickestMs + QUEUE_MS ? size : -size / 2;
    this.limit = Math.min(this.longest, Math.max(LEAD_BYTES, this.limit + change));
  }
}
