import { oneLine } from "../../protocol/text.ts";
import { diffHeader, pathsOf } from "./names.ts";
import type { StatusEntry } from "./status.ts";

const CONFLICTS: Record<string, string> = {
  DD: "both deleted",
  AU: "added by us",
  UD: "deleted by them",
  UA: "added by them",
  DU: "deleted by us",
  AA: "both added",
  UU: "both modified",
};

/**
 * Makes the diffs agree with `git status`: a path without a diff gets an empty one, and a header gains the lines
 * `conflict: …` and `note: …`. Unless the diffs are `whole`, paths after the last diff are left out.
 */
export function annotate(diffs: readonly Buffer[], entries: Map<string, StatusEntry>, whole: boolean): Buffer[] {
  const files = diffs.map((diff) => ({ ...pathsOf(diff), diff, empty: false }));
  const [paths, sources] = [new Set(files.map(({ path }) => path)), new Set(files.map(({ from }) => from))];
  const last = files.at(-1)?.path ?? "";
  for (const [path, entry] of entries) {
    if (paths.has(path) || (sources.has(path) && !conflictOf(entry)) || (!whole && path > last)) continue;
    files.push({ path, diff: Buffer.from(diffHeader(entry.printed), "latin1"), empty: true });
  }
  return files
    .sort((a, b) => (a.path < b.path ? -1 : 1))
    .map(({ path, diff, empty }) => {
      const entry = entries.get(path);
      const conflict = entry && conflictOf(entry);
      const note = entry?.note ?? (entry && empty && !conflict ? whyEmpty(path, entry) : undefined);
      if (!conflict && !note) return diff;
      const lines = (conflict ? `conflict: ${conflict}\n` : "") + (note ? `note: ${oneLine(note)}\n` : "");
      const cut = diff.indexOf("\n") + 1;
      return Buffer.concat([diff.subarray(0, cut), Buffer.from(lines), diff.subarray(cut)]);
    });
}

/** Returns the entries that matter against any base. The other entries say only how a file differs from HEAD. */
export function entriesForAnyBase(entries: Map<string, StatusEntry>): Map<string, StatusEntry> {
  return new Map([...entries].filter(([path, entry]) => entry.note || conflictOf(entry) || path.endsWith("/")));
}

function conflictOf({ codes: [code = ""] }: StatusEntry): string | undefined {
  return CONFLICTS[code];
}

function whyEmpty(path: string, { codes: [code = ""] }: StatusEntry): string {
  if (path.endsWith("/")) return "an untracked repository";
  if (code[0] === "D") return "removed from the index, and unchanged on disk";
  if (code[1] === "D") return "added to the index, and then deleted from the disk";
  return code[0] === " " ? "the same as in HEAD, once git has converted it" : "a change is staged, and undone on disk";
}
