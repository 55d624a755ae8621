import { parsePatch, type StructuredPatch } from "diff";
import { diffLines, type Line } from "./lines.ts";

const MODES: Record<string, string> = {
  "100644": "not executable",
  "100755": "executable",
  "120000": "symbolic link",
  "160000": "submodule",
};

export interface FileDiff {
  /** A key that changes whenever the file's diff does. */
  key: string;
  path: string;
  /** The file's path before it was renamed. */
  from?: string;
  status: "added" | "deleted" | "renamed" | "modified" | "conflicted";
  /** Facts that the lines do not show, such as a change of mode. */
  notes: string[];
  /** git gave no lines, because the file is binary or large, or comes late in a long diff. */
  lacksLines: boolean;
  /** What came of asking for those lines. A `large` diff loads on a click, and one that is `too large` never does. */
  asked?: "read" | "large" | "too large";
  /** The diff's lines, which are parsed on first use. */
  readonly lines: Line[];
  /** About how many `lines` there are. */
  rows: number;
  added: number;
  removed: number;
}

/** Parses git's diff of one path, whose header may have the listener's `conflict:` and `note:` lines. */
export function parseFile(text: string, utf8: boolean, key = ""): FileDiff {
  const texts = text.includes("\ndiff --git ") ? text.split(/(?<=\n)(?=diff --git )/) : [text];
  // The parser trims the names in the `---` and `+++` lines, and a name can end in a space.
  const parts = texts.flatMap((part) => parsePatch(part.split("\n--- ", 1)[0] ?? ""));
  const [first, second]: (Partial<StructuredPatch> | undefined)[] = parts;
  // A file that changes its type is deleted and added under one name.
  const patch = second ? { ...second, oldMode: first?.oldMode, isCreate: false } : (first ?? {});
  const { oldFileName = "", newFileName = "" } = first ?? {};
  const { oldMode, newMode, isCreate, isDelete, isRename } = patch;
  const isBinary = parts.some((part) => part.isBinary);
  const path = (isDelete ? oldFileName : newFileName).slice(2);
  const [, conflict, note] = /^[^\n]*\n(?:(conflict: [^\n]*)\n)?(?:note: ([^\n]*))?/.exec(text) ?? [];
  const change = isCreate || path.endsWith("/") ? "added" : isDelete ? "deleted" : isRename ? "renamed" : "modified";
  const status = conflict ? "conflicted" : change;
  const counts = countLines(texts);
  const mode = newMode ?? oldMode ?? "100644";
  const notes = [
    conflict,
    note,
    isRename && `from ${oldFileName.slice(2)}`,
    oldMode && newMode
      ? `now ${second && mode === "100644" ? "a file" : (MODES[mode] ?? mode)}`
      : mode !== "100644" && MODES[mode],
    !isBinary && counts.rows === 0 && (isCreate || isDelete) && "empty",
    !utf8 && "not UTF-8: ‹E9› stands for a byte",
  ].filter((note) => typeof note === "string");
  let lines: Line[] | undefined;
  return {
    key,
    path,
    from: isRename ? oldFileName.slice(2) : undefined,
    status,
    notes,
    lacksLines: isBinary,
    ...counts,
    get lines() {
      lines ??= diffLines(parsePatch(text).flatMap((part) => part.hunks));
      return lines;
    },
  };
}

function countLines(texts: readonly string[]): Pick<FileDiff, "rows" | "added" | "removed"> {
  const counts = { rows: 0, added: 0, removed: 0 };
  for (const text of texts) {
    // Counting starts at the first line of the first hunk.
    const hunk = text.indexOf("\n@@ ");
    for (
      let at = hunk < 0 ? -1 : text.indexOf("\n", hunk + 1);
      at >= 0 && at < text.length - 1;
      at = text.indexOf("\n", at + 1)
    ) {
      counts.rows++;
      if (text[at + 1] === "+") counts.added++;
      else if (text[at + 1] === "-") counts.removed++;
    }
  }
  return counts;
}
