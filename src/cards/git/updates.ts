import { isUtf8 } from "node:buffer";
import { hash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { markedText } from "../../text/marked-bytes.ts";
import { baseName } from "./base.ts";
import type { Commit } from "./commit.ts";
import type { GitDiff } from "./patch.ts";

const [TEXT_PIECE, PIECES_AT_ONCE] = [100_000, 500];

/** The change as it now stands. Each file is named by the key of its diff. */
export interface DiffSnapshot {
  /** Names exactly this diff, so that a verdict can say what was on the screen. */
  id: string;
  keys: string[];
  /** The paths that the repository's attributes mark `linguist-generated` or `-diff`. */
  generated: string[];
  /** Set if `keys` has only the first files, and the rest are on their way. */
  partial?: boolean;
  commit?: Commit;
  /** Sentences that say what the diff leaves out, or why it shows more. */
  remarks: string[];
  branch?: string;
  base?: { ref: string; name: string; isChosen: boolean };
  /** The branch has no round yet, but can be compared with the last round of the branch before it. */
  hasForerunner?: boolean;
  /** The commits that best stand for the two sides, and whether the old one is the branch's base. */
  commits: { old?: string; new?: string; isBase: boolean };
}

/** A part of one file's diff. */
export interface DiffPiece {
  key: string;
  text: string;
  utf8: boolean;
}

/** The diffs that the last snapshot lacked come in pieces before a new one. A fault lasts until the next snapshot. */
export type GitUpdate = { pieces: DiffPiece[] } | DiffSnapshot | { fault: string };

export function snapshotOf(
  { files, sides, commit, partial, leftOut }: GitDiff,
  generated: string[],
  ignoreSpace?: boolean,
): DiffSnapshot {
  const { old, end, tip, branch, base, since } = sides;
  const keys = files.map((bytes) => hash("sha1", bytes, "base64url"));
  return {
    id: hash("sha1", JSON.stringify([old, tip, branch, base?.fork, ignoreSpace, keys]), "base64url"),
    keys,
    generated,
    partial,
    commit,
    remarks: [...sides.remarks, ...(leftOut ? [leftOut] : [])],
    branch,
    base: base && { ref: base.ref, name: baseName(base.ref), isChosen: base.isChosen },
    hasForerunner: sides.hasForerunner,
    commits: { old: since ? since.tip || undefined : old, new: end, isBase: old === base?.fork },
  };
}

export function* diffUpdates(
  files: readonly Buffer[],
  snapshot: DiffSnapshot,
  last?: DiffSnapshot,
): Generator<GitUpdate> {
  const known = new Set(last?.keys);
  let [pieces, length] = [[] as DiffPiece[], 0];
  for (const [at, bytes] of files.entries()) {
    const key = snapshot.keys[at] ?? "";
    for (const piece of known.has(key) ? [] : piecesOf(key, bytes)) {
      length += piece.text.length;
      if (pieces.push(piece) < PIECES_AT_ONCE && length < TEXT_PIECE) continue;
      yield { pieces };
      [pieces, length] = [[], 0];
    }
  }
  if (pieces.length > 0) yield { pieces };
  if (!isDeepStrictEqual(snapshot, last)) yield snapshot;
}

export function* piecesOf(key: string, bytes: Buffer): Generator<DiffPiece> {
  const [text, utf8] = [markedText(bytes), isUtf8(bytes)];
  for (let at = 0; at < text.length; at += TEXT_PIECE) yield { key, text: text.slice(at, at + TEXT_PIECE), utf8 };
}
