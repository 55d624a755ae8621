import { createReadStream } from "node:fs";

/** Smaller blocks match more of a binary, and make a longer list. */
export const BLOCK_BYTES = 8192;
/** Each entry in a list of blocks is a rolling sum of 4 bytes and an xxHash64. */
export const ENTRY_BYTES = 12;
/** The rolling sum is a polynomial in this number, modulo 2³². */
export const SUM_BASE = 0x01000193;
const FILTER_SHIFT = 10;
/** Reads are small because the listener can serve its callers only between two of them. */
const READ_BYTES = 256 * 1024;

/** A part of the new binary. `from` is the offset of the same bytes in the old binary, if it has them. */
export interface BinarySpan {
  start: number;
  length: number;
  from?: number;
}

/** The blocks of a file on another machine, which are found at any offset in a file here, as rsync finds them. */
export class BlockList {
  private readonly offsets = new Map<bigint, number>();
  /** Whether any block's sum has these top bits, which spares a hash at nearly every byte. */
  private readonly filter = new Uint8Array(2 ** (32 - FILTER_SHIFT));
  /** What a block's first byte is multiplied by in the sum, once it has left the block. */
  private readonly leaving = Number(BigInt.asIntN(32, BigInt(SUM_BASE) ** BigInt(BLOCK_BYTES)));

  constructor(list: Buffer) {
    for (let at = 0; at + ENTRY_BYTES <= list.length; at += ENTRY_BYTES) {
      this.filter[list.readUInt32LE(at) >>> FILTER_SHIFT] = 1;
      this.offsets.set(list.readBigUInt64LE(at + 4), (at / ENTRY_BYTES) * BLOCK_BYTES);
    }
  }

  /** Splits the whole file, in order, into spans that the other machine has and spans that it lacks. */
  async compare(path: string): Promise<BinarySpan[]> {
    const spans: BinarySpan[] = [];
    let rest: Buffer = Buffer.alloc(0);
    for await (const chunk of createReadStream(path, { highWaterMark: READ_BYTES })) {
      rest = Buffer.concat([rest, chunk]);
      while (rest.length >= BLOCK_BYTES) {
        const from = this.offsetOf(rest, 0);
        const length = from === undefined ? this.distanceToMatch(rest) : BLOCK_BYTES;
        append(spans, length, from);
        rest = rest.subarray(length);
      }
    }
    if (rest.length > 0) append(spans, rest.length);
    return spans;
  }

  private offsetOf(bytes: Buffer, at: number): number | undefined {
    return this.offsets.get(Bun.hash.xxHash64(bytes.subarray(at, at + BLOCK_BYTES)));
  }

  /** Returns the offset of the next matching block, or else the first offset with less than a block after it. */
  private distanceToMatch(bytes: Buffer): number {
    const { filter, leaving } = this;
    const last = bytes.length - BLOCK_BYTES;
    let sum = 0;
    for (let at = 0; at < BLOCK_BYTES; at++) sum = (Math.imul(sum, SUM_BASE) + (bytes[at] as number)) | 0;
    for (let at = 0; at < last; at++) {
      const next = (bytes[at + BLOCK_BYTES] as number) - Math.imul(bytes[at] as number, leaving);
      sum = (Math.imul(sum, SUM_BASE) + next) | 0;
      if (filter[sum >>> FILTER_SHIFT] && this.offsetOf(bytes, at + 1) !== undefined) return at + 1;
    }
    return last + 1;
  }
}

function append(spans: BinarySpan[], length: number, from?: number): void {
  const last = spans.at(-1);
  const continues = last && from === (last.from === undefined ? undefined : last.from + last.length);
  if (continues) last.length += length;
  else spans.push({ start: last ? last.start + last.length : 0, length, from });
}
