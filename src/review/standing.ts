import { fromLatin1, toLatin1 } from "../cards/git/names.ts";
import type { RoundComment, Standing } from "../comments/comment.ts";
import type { SentThread } from "../comments/threads.ts";
import type { CommentedText, Found } from "./commented-text.ts";
import type { ShownDiff } from "./shown-diffs.ts";

const MAX_NEW_FILES = 50;

/** Finds a sent comment's lines, also in a file that `diffs` show to have been renamed. */
export async function standingOf(
  { id, comment }: SentThread,
  files: CommentedText,
  diffs: readonly ShownDiff[],
): Promise<Standing> {
  const moved = (await files.has(comment.path)) ? undefined : await findMoved(comment, files, diffs);
  const { span, fingerprint } = moved ?? (await files.find(comment));
  // The lines of a comment that 0.2.0 sent can only be looked for.
  const isAsFound = comment.anchor && (span !== undefined) === (comment.side === "new");
  const isKnown = comment.fingerprint !== undefined && (comment.fingerprint !== "" || comment.side === "old");
  return {
    id,
    ...(moved && { path: moved.path }),
    ...span,
    isUnchanged: isKnown ? comment.fingerprint === fingerprint : isAsFound,
  };
}

/** git reports a new file that was renamed as just another new file, so such a file is known by the comment's lines. */
async function findMoved(
  comment: RoundComment,
  text: CommentedText,
  diffs: readonly ShownDiff[],
): Promise<(Found & { path: string }) | undefined> {
  const files = diffs.flatMap(({ root, files }) => Array.from(files.values(), (file) => ({ ...file, root })));
  const inFile = async ({ root, path: name }: (typeof files)[number]): Promise<Found & { path: string }> => {
    const path = root + fromLatin1(name);
    return { path, ...(await text.find({ ...comment, path })) };
  };
  const renamed = files.find(({ root, from }) => from === toLatin1(comment.path.slice(root.length)));
  if (renamed) return inFile(renamed);
  const found = await Promise.all(
    files
      .filter(({ isNew }) => isNew)
      .slice(0, MAX_NEW_FILES)
      .map(inFile),
  );
  const alike = found.filter(({ fingerprint }) => fingerprint && fingerprint === comment.fingerprint);
  return new Set(alike.map(({ path }) => path)).size === 1 ? alike[0] : undefined;
}
