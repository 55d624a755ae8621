import { CopyOffer } from "../copy-offer.ts";
import { CopyReader, MAX_BODY_LENGTH } from "./copy-reader.ts";

/** An editor can redraw its whole screen for one key, and copy at the next. */
const [REDRAW_BYTES, REDRAW_MS] = [128 * 1024, 1000];
/** This is room for two of the largest copies, with their line breaks. */
const [COPY_BYTES, COPY_MS] = [2.5 * MAX_BODY_LENGTH, 10_000];

/** A number of bytes that can be renewed only so often. */
class Allowance {
  private left = 0;
  private renewedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly bytes: number,
    private readonly ms: number,
  ) {}

  renew(): void {
    if (performance.now() - this.renewedAt >= this.ms) [this.left, this.renewedAt] = [this.bytes, performance.now()];
  }

  spend(bytes: number): boolean {
    this.left -= bytes;
    return this.left >= 0;
  }
}

/** Hears what one pane's program copies. A paused pane's output is lost, so this also says which output is no flood. */
export class PaneCopies {
  readonly offer = new CopyOffer();
  users = 0;
  private readonly reader = new CopyReader((copy) => this.offer.put(copy));
  private readonly forRedraws = new Allowance(REDRAW_BYTES, REDRAW_MS);
  private readonly forCopies = new Allowance(COPY_BYTES, COPY_MS);

  expectRedraw(): void {
    this.forRedraws.renew();
  }

  /** Takes an `%extended-output` line, and returns whether it is exempt from the limit on floods. */
  hear(line: string): boolean {
    if (!this.reader.read(line.slice(line.indexOf(" : ") + " : ".length))) return this.forRedraws.spend(line.length);
    this.forCopies.renew();
    return this.forCopies.spend(line.length);
  }

  interrupt(): void {
    this.reader.interrupt();
  }
}
