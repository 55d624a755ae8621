import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmdirSync,
  statSync,
  unlinkSync,
} from "node:fs";
import { basename, dirname } from "node:path";
import { createFile } from "../client/files.ts";
import { replaceWith } from "../machine/local/replace.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import type { FileChange } from "./change.ts";

const BOM = "\uFEFF";

/** What all the changes to one file come to. The texts are as a `FileChange` sees them. */
export interface PlannedEdit {
  path: string;
  about: string;
  isOwn: boolean;
  before: string | undefined;
  after: string | undefined;
  /** The text as it is on disk. */
  raw: string;
}

/** Reads every file and writes none, so that one bad file stops the whole. */
export function planEdits(changes: readonly FileChange[], way: "apply" | "remove"): PlannedEdit[] {
  return [...Map.groupBy(changes, ({ path }) => path)].flatMap(([path, group]) => {
    try {
      const raw = readText(path);
      const before = raw?.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
      const after = group.reduce((text, change) => change[way](text), before);
      if (after === before) return [];
      if (raw !== undefined) accessSync(path, constants.W_OK);
      const about = group.map((change) => change.about).join(", ");
      return [{ path, about, isOwn: group.some(({ isOwn }) => isOwn), before, after, raw: raw ?? "" }];
    } catch (error) {
      throw new OvviError("failed", `cannot edit ${path}, so nothing is changed: ${messageOf(error)}`);
    }
  });
}

export function writeEdit({ path, before, after, raw }: PlannedEdit): void {
  const folder = dirname(path);
  if (after === undefined && !lstatSync(path).isSymbolicLink()) {
    unlinkSync(path);
    if (basename(folder) === "ovvi" && lstatSync(folder).isDirectory() && readdirSync(folder).length === 0) {
      rmdirSync(folder);
    }
    return;
  }
  mkdirSync(folder, { recursive: true });
  const lines = (after ?? "").replaceAll("\n", raw.includes("\r\n") ? "\r\n" : "\n");
  replaceWith(before === undefined ? path : realpathSync(path), (draft) => {
    createFile(draft, raw.startsWith(BOM) ? BOM + lines : lines);
    if (before !== undefined) chmodSync(draft, statSync(path).mode);
  });
}

function readText(path: string): string | undefined {
  if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
  if (!existsSync(path)) throw new Error("it is a link to nothing");
  if (!statSync(path).isFile()) throw new Error("it is not a file");
  return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
}
