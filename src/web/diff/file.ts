import { parsePatch, type StructuredPatch } from "diff";
import { type Line, linesOf } from "./lines.ts";

const MODES: Record<string, string> = {
  "100644": "not executable",
  "100755": "executable",
  "120000": "symbolic link",
  "160000": "submodule",
};

export interface FileDiff {
  /** The same for as long as the file is among the changes. */
  id: string;
  path: string;
  status: "added" | "deleted" | "renamed" | "modified";
  /** What the lines do not tell. */
  notes: string[];
  lines: Line[];
  added: number;
  removed: number;
}

/** From git's diff of one file. */
export function parseFile(text: string, utf8: boolean): FileDiff {
  const patch: Partial<StructuredPatch> = parsePatch(text)[0] ?? {};
  const { oldFileName = "", newFileName = "", oldMode, newMode, isCreate, isDelete, isRename, isBinary } = patch;
  const path = (isDelete ? oldFileName : newFileName).slice(2);
  const status = isCreate ? "added" : isDelete ? "deleted" : isRename ? "renamed" : "modified";
  const lines = linesOf(patch.hunks ?? []);
  const mode = newMode ?? oldMode ?? "100644";
  const notes = [
    isRename && `from ${oldFileName.slice(2)}`,
    oldMode && newMode ? `now ${MODES[mode] ?? mode}` : mode !== "100644" && MODES[mode],
    isBinary && "binary or over 4 MiB",
    !isBinary && lines.length === 0 && (isCreate || isDelete) && "empty",
    !utf8 && "not UTF-8",
  ].filter((note) => typeof note === "string");
  const count = (kind: Line["kind"]): number => lines.reduce((sum, line) => sum + Number(line.kind === kind), 0);
  // A file that becomes a link is deleted and added under one name.
  const id = `${isDelete ? "-" : "+"}${path}`;
  return { id, path, status, notes, lines, added: count("added"), removed: count("removed") };
}
