import { locate, splitLines } from "../../comments/anchor.ts";
import type { Comment } from "../../comments/comment.ts";
import type { DraftSummary } from "../../store/drafts.ts";
import { decode, encode } from "../../text/decode.ts";
import { readBytes, write } from "../state/disk.ts";
import type { Parts } from "../state/parts.ts";

const DEADLINE_MS = 120_000;

/** Saves edits that no editor shows any more, if a comment is on lines that only they have. Returns the file's new hash. */
export async function saveIfCommented(
  { key, machine = "", path = "" }: DraftSummary,
  comments: readonly Comment[],
  { link, drafts }: Pick<Parts, "link" | "drafts">,
): Promise<string | undefined> {
  const signal = AbortSignal.timeout(DEADLINE_MS);
  const [draft, file] = await Promise.all([
    drafts.read(key),
    readBytes(link, { machine, path }, signal).catch(() => undefined),
  ]);
  const decoded = file && decode(file.bytes);
  if (!draft || !file || !decoded?.utf8) return undefined;
  const [edited, saved] = [splitLines(draft.text), splitLines(decoded.text)];
  const isOnEdits = ({ path: own, anchor }: Comment): unknown =>
    own === path && anchor && locate(anchor, edited) && !locate(anchor, saved);
  if (!comments.some(isOnEdits)) return undefined;
  if (file.hash !== draft.meta)
    throw new Error(
      `${path} has changed since you edited it, so nothing was sent. Open it, and restore or discard your edits.`,
    );
  const hash = await write(link, { machine, path, over: file.hash }, encode({ ...decoded, text: draft.text }), signal);
  drafts.drop(key);
  return hash;
}
