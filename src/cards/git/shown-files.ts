import * as v from "valibot";
import { pathsOf } from "./names.ts";
import { ABSENT } from "./trees.ts";

const hash = v.pipe(v.string(), v.regex(/^([0-9a-f]{40,64})?$/));

/** What a diff says of one file's new side. `mode` and `id` are empty if it does not say, as they are unchanged. */
const ShownFile = v.object({
  path: v.string(),
  from: v.optional(v.string()),
  mode: v.pipe(v.string(), v.regex(/^(\d{6})?$/)),
  id: hash,
});
export type ShownFile = v.InferOutput<typeof ShownFile> & { isNew?: boolean };
export const ShownFiles = v.array(ShownFile);

/** Reads a diff's header. Returns undefined for a path that is only listed, such as an untracked repository. */
export function shownFile(diff: Buffer): ShownFile | undefined {
  const { path, from } = pathsOf(diff);
  // A path that changed its type has two diffs, and the second has its new side.
  const last = diff.subarray(diff.indexOf("\ndiff --git ") + 1);
  const hunk = last.indexOf("\n@@ ");
  const header = last.toString("latin1", 0, hunk < 0 ? last.length : hunk);
  if (header.includes("\ndeleted file mode ")) return { path, ...ABSENT };
  const [, id = "", sameMode] = /\nindex \w+\.\.(\w+)(?: (\d+))?/.exec(header) ?? [];
  const mode = /\nnew (?:file )?mode (\d+)/.exec(header)?.[1] ?? sameMode;
  return mode || from ? { path, from, mode: mode ?? "", id, isNew: header.includes("\nnew file mode ") } : undefined;
}
