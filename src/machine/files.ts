import * as v from "valibot";
import { Bytes, call, stream } from "../rpc/contract.ts";
import { ShortText } from "./bounds.ts";

export const MAX_LISTED = 10_000;

/** Absolute, or from the machine's home as `~/…`. */
const path = v.pipe(v.string(), v.regex(/^~?\//));
const count = v.pipe(v.number(), v.integer(), v.minValue(0));

const FileInfo = v.object({
  kind: v.picklist(["file", "folder", "other"]),
  /** With every link resolved. */
  real: ShortText,
  size: v.number(),
  /** Differs once another file has taken the name. */
  identity: ShortText,
  writable: v.boolean(),
});
export type FileInfo = v.InferOutput<typeof FileInfo>;

/** A failure has the system's code, such as `ENOENT`, or `not_a_file`, `too_large` or `changed`. Links are followed. */
export const filesContract = {
  /** Null when nothing is there. */
  stat: call(v.object({ path }), v.nullable(FileInfo)),
  /** A regular file, from `start` up to `end`. More than `limit` bytes are refused before any is read. */
  read: stream(v.object({ path, limit: count, start: v.optional(count), end: v.optional(count) }), Bytes),
  list: call(
    v.object({ path }),
    v.object({
      entries: v.pipe(v.array(v.object({ name: ShortText, folder: v.boolean() })), v.maxLength(MAX_LISTED)),
      truncated: v.boolean(),
    }),
  ),
  /**
   * Replaces a file with the input, atomically and with its mode kept, and yields the new SHA-256. With `over`, only if
   * that is the hash of what it replaces, or null and nothing is there. With `exact`, only if the path has no link in it.
   */
  write: stream(
    v.object({ path, over: v.optional(v.nullable(v.string())), exact: v.optional(v.boolean()) }),
    ShortText,
    Bytes,
  ),
  /**
   * Yields a version at once, and another when the file, or the list of a folder, changes. It need not exist.
   * `heldOpen` is for a file that its writer does not close.
   */
  watch: stream(v.object({ path, heldOpen: v.optional(v.boolean()) }), ShortText),
};

export async function gather(chunks: AsyncIterable<Uint8Array>, limit: number): Promise<Buffer> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    // A machine is not trusted to keep to the limit that it was given.
    if (size > limit) throw Object.assign(new Error(`it is larger than ${limit} bytes`), { code: "too_large" });
    if (chunk.length > 0) pieces.push(chunk);
  }
  return Buffer.concat(pieces);
}
