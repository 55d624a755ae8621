import * as v from "valibot";
import { Bytes, stream } from "../rpc/contract.ts";
import { ShortText } from "./bounds.ts";

const MAX_NAME_BYTES = 255;

export const UploadedFile = v.object({ name: ShortText, size: v.pipe(v.number(), v.safeInteger(), v.minValue(0)) });
export type UploadedFile = v.InferOutput<typeof UploadedFile>;

export const uploadsContract = {
  /** Keeps the input, which must be `size` bytes, under `name` in a new private folder. Yields the file's path. */
  save: stream(UploadedFile, v.pipe(ShortText, v.regex(/^\/\P{Cc}*$/u)), Bytes),
};

/** Says why a file name is refused. A backslash has no safe spelling, as shells disagree about it in quotes. */
export function nameFault(name: string): string | undefined {
  if (["", ".", ".."].includes(name)) return "that is not a file's name";
  if (/[/\\]/.test(name)) return "its name has a slash or a backslash; rename the file";
  if (/\p{Cc}/u.test(name)) return "its name has a line break or another control character; rename the file";
  if (Buffer.byteLength(name) > MAX_NAME_BYTES)
    return `its name is longer than ${MAX_NAME_BYTES} bytes; rename the file`;
  return undefined;
}
