import { editOf } from "../blocks.ts";
import type { FileEdit } from "../model.ts";

/**
 * One of Codex's patches as diffs, whose lines count from 1 because it gives no numbers. Undefined for a patch that
 * does what a diff would not show, such as to move or delete a file.
 */
export function patchEdits(patch: string): FileEdit[] | undefined {
  const lines = patch.trim().split("\n");
  if (lines.shift() !== "*** Begin Patch" || lines.pop() !== "*** End Patch") return undefined;
  const files: { path: string; hunks: string[][] }[] = [];
  for (const line of lines) {
    const path = /^\*\*\* (?:Add|Update) File: (.+)$/.exec(line)?.[1];
    const hunks = files.at(-1)?.hunks;
    if (path) files.push({ path, hunks: [[]] });
    // Codex trims a line before it looks for a header, so an indented one may be more than context.
    else if (!hunks || line.trim().startsWith("***")) return undefined;
    else if (/^@@( |$)/.test(line)) hunks.push(line === "@@" ? [] : [line.slice(2)]);
    else if (/^[-+ ]|^$/.test(line)) hunks.at(-1)?.push(line || " ");
    else return undefined;
  }
  const edits = files.map(({ path, hunks }) =>
    editOf(
      path,
      hunks.flatMap((lines) => (lines.length > 0 ? { oldStart: 1, newStart: 1, lines } : [])),
    ),
  );
  return edits.length > 0 ? edits : undefined;
}
