import { posix } from "node:path";
import { structuredPatch } from "diff";
import type { AskedEdit } from "../attention/kinds/permission.ts";
import { gather } from "../machine/files.ts";
import type { Machine } from "../machine/machine.ts";
import { codeOf } from "../protocol/errors.ts";
import { editFromHunks, newFile } from "./blocks.ts";

export const MAX_FILE_BYTES = 2 * 1024 * 1024;
const MAX_FILES = 20;
const DIFF = { context: 3, maxEditLength: 2000, timeout: 200 };
/** Every window is sent the diff, so it may be only this much longer than the edit as the agent gave it. */
const MAX_GROWTH = 64 * 1024;
/** In a longer line, as of a minified file, the change would be harder to find than in the agent's own words. */
const MAX_LINE_LENGTH = 2000;

/**
 * What an edit does to its file. It is either the file's whole new text, or a function from the old text to the new,
 * both with LF endings. The function returns undefined if it cannot tell exactly where the edit goes.
 */
export type Rewrite = string | ((before: string) => string | undefined);

/** Shows the writing of a whole file, before it is known whether that file exists. */
export function wholeFile(path: string, content: string): AskedEdit {
  return { ...newFile(path, content), numbered: true, note: "replaces any file of this name" };
}

/** Gives each edit its true line numbers and the lines around it. One that cannot be placed, as for want of `cwd`, stays as it is. */
export async function placeEdits(
  machine: Machine,
  { cwd, edits, rewrites }: { cwd?: string; edits: AskedEdit[]; rewrites: Rewrite[] },
  signal: AbortSignal,
): Promise<AskedEdit[]> {
  const paths = edits.map(({ path }) => (path.startsWith("/") ? path : `${cwd}/${path}`));
  const names = paths.map((path) => posix.normalize(path));
  return Promise.all(
    edits.map(async (edit, at) => {
      const [path = "", name = "", rewrite] = [paths[at], names[at], rewrites[at]];
      if (cwd === undefined && !edit.path.startsWith("/")) return edit;
      // A second edit of one file applies to what the first has left, which is not on the disk yet.
      if (rewrite === undefined || at >= MAX_FILES || names.indexOf(name) !== at) return edit;
      try {
        const bytes = await gather(machine.files.read({ path, limit: MAX_FILE_BYTES }, signal), MAX_FILE_BYTES);
        return placed(edit, new TextDecoder("utf-8", { fatal: true }).decode(bytes), rewrite);
      } catch (error) {
        if (codeOf(error) !== "ENOENT") return edit;
        return { ...edit, note: typeof rewrite === "string" ? "new file" : "no such file" };
      }
    }),
  );
}

function placed(edit: AskedEdit, text: string, rewrite: Rewrite): AskedEdit {
  const isWhole = typeof rewrite === "string";
  const before = isWhole ? text : text.replaceAll("\r\n", "\n");
  const after = isWhole ? rewrite : rewrite(before);
  if (after === undefined) return { ...edit, note: "its place in the file is not known" };
  const hunks = structuredPatch("", "", before, after, "", "", DIFF)?.hunks;
  const diff = hunks && editFromHunks(edit.path, hunks);
  const isReadable = hunks?.every(({ lines }) => lines.every(({ length }) => length <= MAX_LINE_LENGTH));
  if (diff?.hunks && isReadable && diff.hunks.length <= edit.hunks.length + MAX_GROWTH)
    return { ...diff, numbered: true };
  return isWhole ? { ...edit, note: "replaces the whole file" } : edit;
}
