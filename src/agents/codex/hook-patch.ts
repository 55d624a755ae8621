import { editFromHunks } from "../blocks.ts";
import type { FileEdit } from "../model.ts";

/**
 * Converts a Codex patch to diffs, whose lines count from 1 because the patch has no line numbers. Returns undefined if
 * the patch does something that a diff would not show, such as moving or deleting a file.
 */
export function patchEdits(patch: string): FileEdit[] | undefined {
  const lines = patch.trim().split("\n");
  if (lines.shift() !== "*** Begin Patch" || lines.pop() !== "*** End Patch") return undefined;
  const files: { path: string; hunks: string[][] }[] = [];
  for (const line of lines) {
    const path = /^\*\*\* (?:Add|Update) File: (.+)$/.exec(line)?.[1];
    const hunks = files.at(-1)?.hunks;
    if (path) files.push({ path, hunks: [[]] });
    // Codex trims a line before it looks for a header, so an indented line may be a header and not context.
    else if (!hunks || line.trim().startsWith("***")) return undefined;
    else if (/^@@( |$)/.test(line)) hunks.push(line === "@@" ? [] : [line.slice(2)]);
    else if (/^[-+ ]|^$/.test(line)) hunks.at(-1)?.push(line || " ");
    else return undefined;
  }
  const edits = files.map(({ path, hunks }) =>
    editFromHunks(
      path,
      hunks.flatMap((lines) => (lines.length > 0 ? { oldStart: 1, newStart: 1, lines } : [])),
    ),
  );
  return edits.length > 0 ? edits : undefined;
}
