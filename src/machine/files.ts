import * as v from "valibot";
import { Bytes, call, stream } from "../rpc/contract.ts";
import { ShortText } from "./bounds.ts";

export const MAX_LISTED = 10_000;

/** An absolute path, or a path from the machine's home written as `~/…`. */
const path = v.pipe(v.string(), v.regex(/^~?\//));
const count = v.pipe(v.number(), v.integer(), v.minValue(0));

const FileInfo = v.object({
  kind: v.picklist(["file", "folder", "other"]),
  /** The path with every link resolved. */
  real: ShortText,
  size: v.number(),
  /** Text that changes when another file takes this file's name. */
  identity: ShortText,
  writable: v.boolean(),
});
export type FileInfo = v.InferOutput<typeof FileInfo>;

/** Calls follow links. They fail with a system code such as `ENOENT`, or `not_a_file`, `too_large` or `changed`. */
export const filesContract = {
  /** Returns null when nothing is at the path. */
  stat: call(v.object({ path }), v.nullable(FileInfo)),
  /** Reads a regular file from `start` up to `end`. A range of over `limit` bytes is refused before any is read. */
  read: stream(v.object({ path, limit: count, start: v.optional(count), end: v.optional(count) }), Bytes),
  list: call(
    v.object({ path }),
    v.object({
      entries: v.pipe(v.array(v.object({ name: ShortText, folder: v.boolean() })), v.maxLength(MAX_LISTED)),
      truncated: v.boolean(),
    }),
  ),
  /**
   * Replaces a file with the whole input or not at all, keeps its mode, and yields the new SHA-256. If `over` is given,
   * it must be the old file's hash, or null if there is no file. If `exact` is set, the path must have no symbolic link
   * in it. If `separate` is set, the file's other hard links keep the old text.
   */
  write: stream(
    v.object({
      path,
      over: v.optional(v.nullable(v.string())),
      exact: v.optional(v.boolean()),
      separate: v.optional(v.boolean()),
    }),
    ShortText,
    Bytes,
  ),
  /**
   * Yields a version at once, and another when the file or the folder's listing changes. The path need not exist. Set
   * `heldOpen` for a file that its writer does not close.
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
