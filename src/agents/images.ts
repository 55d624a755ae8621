import { crc32 } from "node:zlib";
import * as v from "valibot";
import type { Machine } from "../machine/machine.ts";
import { readLines } from "../rpc/lines.ts";
import { type ChatImage, MAX_RECORD_BYTES } from "./model.ts";

/** An image's type is read from its first bytes, never from what its record claims. An SVG is not among these. */
const SIGNATURES = Object.entries({
  "image/png": /^89504e470d0a1a0a/,
  "image/jpeg": /^ffd8ff/,
  "image/gif": /^474946383[79]61/,
  "image/webp": /^52494646.{8}57454250/,
});
const DATA_ADDRESS = /^data:[^,]{0,100};base64,/;
/** This much of an encoded image holds its address's heading and its signature. */
export const IMAGE_START = 160;

/** An image among a message's blocks, as Claude Code, pi and Codex write it. */
const ImageBlock = v.union([
  v.pipe(
    v.object({ type: v.literal("image"), source: v.object({ data: v.string() }) }),
    v.transform(({ source }) => source.data),
  ),
  v.pipe(
    v.object({ type: v.literal("image"), data: v.string() }),
    v.transform(({ data }) => data),
  ),
  v.pipe(
    v.object({ type: v.literal("input_image"), image_url: v.pipe(v.string(), v.regex(DATA_ADDRESS)) }),
    v.transform(({ image_url }) => image_url),
  ),
]);

export function holdsImage(block: unknown): boolean {
  return v.is(ImageBlock, block);
}

/** `encoded` is base64, or a `data:` address. It may be only the start of a text of `length` characters. */
export function describeImage(id: string, encoded: string, length = encoded.length): ChatImage {
  const heading = DATA_ADDRESS.exec(encoded)?.[0].length ?? 0;
  const start = decodeImage(encoded.slice(0, heading + 16)).toString("hex");
  const type = SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
  return { id, type, bytes: Math.floor(((length - heading) * 3) / 4) };
}

export function decodeImage(encoded: string): Buffer {
  return Buffer.from(encoded.replace(DATA_ADDRESS, ""), "base64");
}

/** Describes the images of the record at `place` in a file of JSON lines. Their bytes stay in that file. */
export function imagesAmong(blocks: readonly unknown[], place: string): { images?: ChatImage[] } {
  const images = blocks.flatMap((block) => {
    const read = v.safeParse(ImageBlock, block);
    return read.success ? describeImage(`${place} ${crc32(read.output)}`, read.output) : [];
  });
  return images.length > 0 ? { images } : {};
}

/** Reads an image that `imagesAmong` has described. Its checksum finds it, so a rewritten file gives no other. */
export async function imageInLines(
  machine: Machine,
  path: string,
  id: string,
  signal: AbortSignal,
): Promise<Buffer | undefined> {
  const [, offset, hash] = /^@(\d{1,15}) (\d+)$/.exec(id) ?? [];
  if (!offset) return undefined;
  const range = { path, start: Number(offset), end: Number(offset) + MAX_RECORD_BYTES, limit: MAX_RECORD_BYTES };
  for await (const line of readLines(machine.files.read(range, signal), MAX_RECORD_BYTES)) {
    let found: string | undefined;
    try {
      JSON.parse(line, (_, value: unknown) => {
        if (typeof value === "string" && String(crc32(value)) === hash) found = value;
      });
    } catch {
      // No record begins there any more.
    }
    return found === undefined ? undefined : decodeImage(found);
  }
  return undefined;
}
