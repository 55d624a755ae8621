import { parsePatch, type StructuredPatch } from "diff";
import { type Line, linesOf } from "./lines.ts";

const MODES: Record<string, string> = {
  "100644": "not executable",
  "100755": "executable",
  "120000": "symbolic link",
  "160000": "submodule",
};

export interface FileDiff {
  path: string;
  status: "added" | "deleted" | "renamed" | "modified" | "conflicted";
  /** What the lines do not tell. */
  notes: string[];
  lines: Line[];
  added: number;
  removed: number;
}

/** From git's diff of one path, whose header may have the listener's `conflict:` and `note:` lines. */
export function parseFile(text: string, utf8: boolean): FileDiff {
  const parts = parsePatch(text);
  const [first, second]: (Partial<StructuredPatch> | undefined)[] = parts;
  // A file that changes its type is deleted and added under one name.
  const patch = second ? { ...second, oldMode: first?.oldMode, isCreate: false } : (first ?? {});
  // The parser trims the names in the `---` and `+++` lines, and a name can end in a space.
  const { oldFileName = "", newFileName = "" } = parsePatch(text.split("\n--- ", 1)[0] ?? "")[0] ?? {};
  const { oldMode, newMode, isCreate, isDelete, isRename } = patch;
  const isBinary = parts.some((part) => part.isBinary);
  const path = (isDelete ? oldFileName : newFileName).slice(2);
  const [, conflict, note] = /^[^\n]*\n(?:(conflict: [^\n]*)\n)?(?:note: ([^\n]*))?/.exec(text) ?? [];
  const change = isCreate || path.endsWith("/") ? "added" : isDelete ? "deleted" : isRename ? "renamed" : "modified";
  const status = conflict ? "conflicted" : change;
  const lines = linesOf(parts.flatMap((part) => part.hunks));
  const mode = newMode ?? oldMode ?? "100644";
  const notes = [
    conflict,
    note,
    isRename && `from ${oldFileName.slice(2)}`,
    oldMode && newMode
      ? `now ${second && mode === "100644" ? "a file" : (MODES[mode] ?? mode)}`
      : mode !== "100644" && MODES[mode],
    isBinary && "binary or over 4 MiB",
    !isBinary && lines.length === 0 && (isCreate || isDelete) && "empty",
    !utf8 && "not UTF-8",
  ].filter((note) => typeof note === "string");
  const count = (kind: Line["kind"]): number => lines.reduce((sum, line) => sum + Number(line.kind === kind), 0);
  return { path, status, notes, lines, added: count("added"), removed: count("removed") };
}
