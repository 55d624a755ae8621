import type { AskedEdit } from "../../attention/kinds/permission.ts";
import { editFromHunks } from "../blocks.ts";
import { type Rewrite, wholeFile } from "../placed-edit.ts";

/** Bounds the lines that are compared to place one file's chunks, since the listener does nothing else meanwhile. */
const MAX_COMPARISONS = 20_000_000;

interface Chunk {
  /** The line after `@@`, below which Codex looks for the chunk. */
  heading?: string;
  lines: string[];
}

/** Reads a Codex patch. Returns undefined if it does something that a diff would not show, such as moving a file. */
export function patchChanges(patch: string): { edit: AskedEdit; rewrite: Rewrite }[] | undefined {
  const lines = patch.trim().split("\n");
  if (lines.shift() !== "*** Begin Patch" || lines.pop() !== "*** End Patch") return undefined;
  const files: { path: string; isAdded: boolean; chunks: Chunk[] }[] = [];
  for (const line of lines) {
    const [, verb, path] = /^\*\*\* (Add|Update) File: (.+)$/.exec(line) ?? [];
    const file = files.at(-1);
    if (path) files.push({ path, isAdded: verb === "Add", chunks: [{ lines: [] }] });
    // Codex trims a line before it looks for a header, so an indented line may be a header and not context.
    else if (!file || line.trim().startsWith("***") || (file.isAdded && line[0] !== "+")) return undefined;
    else if (/^@@( |$)/.test(line)) file.chunks.push({ heading: line.slice(3) || undefined, lines: [] });
    else if (/^[-+ ]|^$/.test(line)) file.chunks.at(-1)?.lines.push(line || " ");
    else return undefined;
  }
  const changes = files.map(({ path, isAdded, chunks }) => {
    const content = chunks.flatMap(({ lines }) => lines.map((line) => `${line.slice(1)}\n`)).join("");
    if (isAdded) return { edit: wholeFile(path, content), rewrite: content };
    const hunks = chunks
      .map(({ heading, lines }) => ({ oldStart: 1, newStart: 1, lines: heading ? [` ${heading}`, ...lines] : lines }))
      .filter(({ lines }) => lines.length > 0);
    return { edit: editFromHunks(path, hunks), rewrite: (before: string) => patched(before, chunks) };
  });
  return changes.length > 0 ? changes : undefined;
}

/** Codex takes the first exact match after the chunk before. Its looser matches, and bare additions, are not followed. */
function patched(before: string, chunks: Chunk[]): string | undefined {
  const old = before.replace(/\n$/, "").split("\n");
  if (chunks.reduce((sum, { lines }) => sum + lines.length + 2, 0) * old.length > MAX_COMPARISONS) return undefined;
  const pieces: string[][] = [];
  let [copied, from] = [0, 0];
  for (const { heading, lines } of chunks) {
    if (heading !== undefined) {
      const at = findHeading(old, heading, from);
      if (at === -1) return undefined;
      from = at + 1;
    }
    if (lines.length === 0) continue;
    const without = (sign: string): string[] => lines.filter((line) => line[0] !== sign).map((line) => line.slice(1));
    const sought = without("+");
    const start = old.findIndex((_, at) => at >= from && sought.every((line, n) => old[at + n] === line));
    if (start === -1 || sought.length === 0) return undefined;
    pieces.push(old.slice(copied, start), without("-"));
    copied = start + sought.length;
    from = copied;
  }
  return [...pieces.flat(), ...old.slice(copied), ""].join("\n");
}

/** A heading is often written without its indentation. */
function findHeading(lines: string[], heading: string, from: number): number {
  const forms = [(line: string) => line, (line: string) => line.trimEnd(), (line: string) => line.trim()];
  const places = forms.map((form) => lines.findIndex((line, at) => at >= from && form(line) === form(heading)));
  return places.find((at) => at !== -1) ?? -1;
}
