import { isUtf8 } from "node:buffer";
import { hash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Commit } from "./commit.ts";
import type { GitDiff } from "./patch.ts";

const TEXT_PIECE = 100_000;

/** The change as it now stands. Each file is named by the key of its diff. */
export interface DiffSnapshot {
  keys: string[];
  /** The paths that the repository's attributes mark `linguist-generated` or `-diff`. */
  generated: string[];
  /** Set if `keys` has only the first files, and the rest are on their way. */
  partial?: boolean;
  commit?: Commit;
  leftOut?: string;
}

/** The diffs that the last snapshot lacked come in pieces before a new one. A fault lasts until the next snapshot. */
export type GitUpdate = { key: string; text: string; utf8: boolean } | DiffSnapshot | { fault: string };

export function* diffUpdates(
  { files, ...rest }: GitDiff & { generated: string[] },
  last: DiffSnapshot | undefined,
): Generator<GitUpdate, DiffSnapshot> {
  const known = new Set(last?.keys);
  const snapshot: DiffSnapshot = { keys: [], ...rest };
  for (const bytes of files) {
    const key = hash("sha1", bytes, "base64url");
    snapshot.keys.push(key);
    if (known.has(key)) continue;
    const [text, utf8] = [bytes.toString(), isUtf8(bytes)];
    for (let at = 0; at < text.length; at += TEXT_PIECE) yield { key, text: text.slice(at, at + TEXT_PIECE), utf8 };
  }
  if (!isDeepStrictEqual(snapshot, last)) yield snapshot;
  return snapshot;
}
