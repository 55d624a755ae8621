import { createReadStream } from "node:fs";
import { constants, createBrotliCompress } from "node:zlib";
import { shellWord } from "../../protocol/text.ts";
import type { Binary } from "./binaries.ts";
import { type BinarySpan, BLOCK_BYTES, BlockList, ENTRY_BYTES, SUM_BASE } from "./blocks.ts";
import type { RemoteShell } from "./shell.ts";
import type { Payload } from "./upload.ts";

/** A smaller binary can be sent whole in about the time that a comparison takes. */
export const MIN_PATCHED_BYTES = 1024 * 1024;
/** Only so much of the old binary is compared, which bounds the list that a machine can make us hold. */
const MAX_BLOCKS = (384 * 1024 * 1024) / BLOCK_BYTES;
/** A patch's record is a length and an offset in the old binary. This offset means that the bytes follow instead. */
const FOLLOWS = 0xffffffff;
/** Above this size, as when Bun itself has changed, strong compression would take longer than it saves. */
const MAX_HARD_PACKED_BYTES = 32 * 1024 * 1024;

// These two scripts run in the old binary, which may be of any release, so they use only what its Bun has.
const LIST_BLOCKS = `
const fs = require("node:fs"), old = fs.openSync(process.env.OVVI_OLD);
const block = Buffer.alloc(${BLOCK_BYTES}), list = Buffer.alloc(${MAX_BLOCKS * ENTRY_BYTES});
function sumOf(bytes) {
  let sum = 0;
  for (let at = 0; at < bytes.length; at++) sum = (Math.imul(sum, ${SUM_BASE}) + bytes[at]) | 0;
  return sum;
}
let end = 0;
while (end < list.length && fs.readSync(old, block) === block.length) {
  end = list.writeBigUInt64LE(Bun.hash.xxHash64(block), list.writeInt32LE(sumOf(block), end));
}
process.stdout.write(list.toString("base64", 0, end));`;

const APPLY_PATCH = `
const fs = require("node:fs"), old = fs.openSync(process.env.OVVI_OLD), piece = Buffer.alloc(1 << 20);
let rest = Buffer.alloc(0);
for await (const chunk of process.stdin.pipe(require("node:zlib").createBrotliDecompress())) {
  rest = Buffer.concat([rest, chunk]);
  while (rest.length >= 8) {
    const length = rest.readUInt32LE(0), from = rest.readUInt32LE(4), follows = from === ${FOLLOWS};
    const end = follows ? 8 + length : 8;
    if (rest.length < end) break;
    if (follows) fs.writeFileSync(1, rest.subarray(8, end));
    else for (let at = 0; at < length; at += piece.length) {
      const read = fs.readSync(old, piece, 0, Math.min(piece.length, length - at), from + at);
      fs.writeFileSync(1, piece.subarray(0, read));
    }
    rest = rest.subarray(end);
  }
}`;

/** Makes a patch from `old`, a shell word for an ovvi on the machine. Returns undefined if it would save little. */
export async function patchFor(shell: RemoteShell, binary: Binary, old: string): Promise<Payload | undefined> {
  const list = await shell.ask(`say "$(${asBun(old, LIST_BLOCKS)} 2>/dev/null </dev/null)"`);
  const spans = await new BlockList(Buffer.from(list, "base64").subarray(0, MAX_BLOCKS * ENTRY_BYTES)).compare(
    binary.path,
  );
  const size = spans.reduce((sum, { length, from }) => sum + (from === undefined ? length : 0), 0);
  if (size > binary.size * 0.9) return undefined;
  const params = {
    [constants.BROTLI_PARAM_QUALITY]: size > MAX_HARD_PACKED_BYTES ? 4 : 10,
    [constants.BROTLI_PARAM_LGWIN]: 24,
  };
  return {
    size,
    unpack: asBun(old, APPLY_PATCH),
    read: (counted) => records(binary.path, spans, counted),
    packer: () => createBrotliCompress({ params, chunkSize: 256 * 1024 }),
  };
}

/** Returns a command that runs `script` in the old binary, from `/` so that no `bunfig.toml` or `.env` applies. */
function asBun(old: string, script: string): string {
  return ` (cd / && OVVI_OLD=${old} BUN_BE_BUN=1 ${old} -e ${shellWord(script)})`;
}

async function* records(path: string, spans: BinarySpan[], counted: (bytes: number) => void): AsyncGenerator<Buffer> {
  for (const { start, length, from } of spans) {
    if (from !== undefined) yield header(length, from);
    else {
      for await (const chunk of createReadStream(path, { start, end: start + length - 1, highWaterMark: 256 * 1024 })) {
        yield Buffer.concat([header(chunk.length, FOLLOWS), chunk]);
        counted(chunk.length);
      }
    }
  }
}

function header(length: number, from: number): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeUInt32LE(from, bytes.writeUInt32LE(length));
  return bytes;
}
