import { closeSync, constants, openSync, readSync } from "node:fs";
import { MAX_RECORD_BYTES } from "../agents/model.ts";

const BUFFER_BYTES = 256 * 1024;
/** A line's kind shows within this many bytes. */
const START_BYTES = 512;
const NEWLINE = 0x0a;

/** Reads files of lines through one buffer, so that its memory does not grow with them. */
export class LineReader {
  private buffer = Buffer.allocUnsafe(BUFFER_BYTES);

  /**
   * Gives `take` each whole line from the byte `from` on, unless `skips` matches its start, until `take` returns true.
   * The bytes last only for that call. A line that is too long for a chat to show is left out.
   */
  read(path: string, from: number, skips: RegExp, take: (line: Buffer, offset: number) => boolean): void {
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
        const isSkipped = (start: number, end: number): boolean =>
          isSkipping || skips.test(bytes.toString("latin1", start, Math.min(end, start + START_BYTES)));
        let start = 0;
        for (let end = bytes.indexOf(NEWLINE, kept); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
          if (!isSkipped(start, end) && take(bytes.subarray(start, end), offset + start)) return;
          [start, isSkipping] = [end + 1, false];
        }
        const rest = bytes.length - start;
        isSkipping ||= rest >= MAX_RECORD_BYTES || (rest >= START_BYTES && isSkipped(start, bytes.length));
        kept = isSkipping ? 0 : rest;
        offset += bytes.length - kept;
        // Pages that are never written take no memory.
        if (kept === this.buffer.length) this.buffer = Buffer.allocUnsafe(MAX_RECORD_BYTES);
        bytes.copy(this.buffer, 0, bytes.length - kept);
      }
    } finally {
      closeSync(file);
    }
  }
}
