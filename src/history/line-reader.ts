import { closeSync, constants, openSync, readSync } from "node:fs";
import { MAX_RECORD_BYTES } from "../agents/model.ts";

const BUFFER_BYTES = 256 * 1024;
/** A line's kind shows within this many bytes. */
const START_BYTES = 512;
export const NEWLINE = 0x0a;

/** Gets bytes that last only for the call. It returns true to end the reading. */
type Taker = (bytes: Buffer) => boolean;

/** Reads files of lines through one buffer, so that its memory does not grow with them. */
export class LineReader {
  private buffer = Buffer.allocUnsafeSlow(BUFFER_BYTES);

  /** `skips` matches the start of a line that is not wanted. */
  constructor(private readonly skips: RegExp) {}

  isSkipped(line: Buffer): boolean {
    return this.skips.test(line.toString("latin1", 0, START_BYTES));
  }

  /** Gives `take` each wanted line that begins after the byte `from`, or from the first line on if that is 0. */
  lines(path: string, from: number, take: Taker): void {
    this.blocks(path, from, (block) => {
      for (let start = 0; start < block.length; ) {
        const line = block.subarray(start, block.indexOf(NEWLINE, start));
        if (!this.isSkipped(line) && take(line)) return true;
        start += line.length + 1;
      }
      return false;
    });
  }

  /** Gives `take` many whole lines at a time. They may include unwanted ones, but none too long for a chat to show. */
  blocks(path: string, from: number, take: Taker): void {
    const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      // The buffer begins at the file's byte `offset`, and holds the unfinished line in its first `kept` bytes.
      for (let [offset, kept, isSkipping] = [from, 0, from > 0]; ; ) {
        const count = readSync(
          file,
          this.buffer,
          kept,
          Math.min(BUFFER_BYTES, this.buffer.length - kept),
          offset + kept,
        );
        if (count === 0) return;
        const bytes = this.buffer.subarray(0, kept + count);
        const last = bytes.subarray(kept).lastIndexOf(NEWLINE);
        const end = last < 0 ? 0 : kept + last + 1;
        if (end > 0) {
          const start = isSkipping ? bytes.indexOf(NEWLINE) + 1 : 0;
          if (take(bytes.subarray(start, end))) return;
          isSkipping = false;
        }
        const rest = bytes.subarray(end);
        isSkipping ||= rest.length >= MAX_RECORD_BYTES || (rest.length >= START_BYTES && this.isSkipped(rest));
        kept = isSkipping ? 0 : rest.length;
        offset += bytes.length - kept;
        // Pages that are never written take no memory.
        const isFull = kept === this.buffer.length;
        if (isFull) this.buffer = Buffer.allocUnsafeSlow(MAX_RECORD_BYTES);
        if (kept > 0 && (isFull || end > 0)) rest.copy(this.buffer);
      }
    } finally {
      closeSync(file);
    }
  }
}

/** Yields a block's lines, the last one first. */
export function* linesBackwards(block: Buffer): Generator<Buffer> {
  for (let end = block.length - 1; end > 0; ) {
    const start = block.lastIndexOf(NEWLINE, end - 1) + 1;
    yield block.subarray(start, end);
    end = start - 1;
  }
}
