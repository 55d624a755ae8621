import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { messageOf, OvviError } from "../protocol/errors.ts";
import { exactText } from "../text/decode.ts";
import type { FileChange } from "./change.ts";

const BOM = "\uFEFF";

/** One direction of a `FileChange`: applying it, or removing it. */
export interface SettingsEdit extends Pick<FileChange, "path" | "about" | "isOwn"> {
  edit(text: string | undefined): string | undefined;
}

/** The combined result of all the changes to one file. The texts are as a `FileChange` sees them. */
export interface PlannedEdit {
  path: string;
  /** The path with every link resolved. */
  real: string;
  about: string;
  isOwn: boolean;
  before: string | undefined;
  after: string | undefined;
  /** The texts as they are on disk, with the file's own BOM and line ends. */
  onDisk: { before: string | undefined; after: string | undefined };
}

/** Reads every file and writes none, so that one bad file stops all edits. Two paths can lead to one file. */
export function planEdits(edits: readonly SettingsEdit[]): PlannedEdit[] {
  return [...Map.groupBy(edits, ({ path }) => realPathOf(path))].flatMap(([real, group]) => {
    const path = group[0]?.path ?? real;
    return withText(path, (before, raw) => {
      const after = group.reduce((text, { edit }) => edit(text), before);
      if (after === before) return [];
      const about = [...new Set(group.map((one) => one.about))].join(", ");
      const onDisk = { before: raw, after: after === undefined ? undefined : asOnDisk(after, raw) };
      return [{ path, real, about, isOwn: group.some(({ isOwn }) => isOwn), before, after, onDisk }];
    });
  });
}

/** Gives a text the BOM and the line ends that `raw` has. */
export function asOnDisk(text: string, raw = ""): string {
  return (raw.startsWith(BOM) ? BOM : "") + text.replaceAll("\n", raw.includes("\r\n") ? "\r\n" : "\n");
}

/** Gives `use` a file's text as a `FileChange` sees it, and as it is on disk. A failure names the file. */
export function withText<Result>(
  path: string,
  use: (text: string | undefined, raw: string | undefined) => Result,
): Result {
  try {
    const raw = readText(path);
    return use(raw?.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n"), raw);
  } catch (error) {
    throw new OvviError("failed", `cannot edit ${path}, so nothing is changed: ${messageOf(error)}`);
  }
}

function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path));
}

function readText(path: string): string | undefined {
  if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
  if (!existsSync(path)) throw new Error("it is a link to nothing");
  if (!statSync(path).isFile()) throw new Error("it is not a file");
  const text = exactText(readFileSync(path));
  if (text === undefined) throw new Error("it is not UTF-8 text");
  return text;
}
