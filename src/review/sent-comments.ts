import { posix } from "node:path";
import type { SentComment } from "../attention/kinds/review.ts";
import { type Lines, locate, splitLines } from "../comments/anchor.ts";
import type { Comment } from "../comments/comment.ts";
import { shorten } from "../protocol/text.ts";

/** Quotes are short, because the agent has the file and needs only enough to find the place. */
const [QUOTED_LINES, QUOTED_LENGTH] = [12, 1000];

/**
 * Returns the comments sorted by file and line, with their line numbers brought up to date.
 * `read` returns a file's text, or undefined if the file is gone.
 */
export async function sentComments(
  comments: readonly Comment[],
  cwd: string,
  read: (path: string) => Promise<string | undefined>,
): Promise<SentComment[]> {
  const paths = new Set(comments.flatMap(({ path, side, anchor }) => (side === "new" && anchor ? path : [])));
  const files = new Map<string, Lines>();
  await Promise.all([...paths].map(async (path) => files.set(path, splitLines((await read(path)) ?? ""))));
  return comments
    .map((comment) => sentComment(comment, cwd, files.get(comment.path)))
    .sort((a, b) => (a.path === b.path ? (a.line ?? 0) - (b.line ?? 0) : a.path < b.path ? -1 : 1));
}

function sentComment({ path, side, anchor, text, suggestion }: Comment, cwd: string, lines?: Lines): SentComment {
  const inside = cwd.length > 1 && path.startsWith(`${cwd}/`);
  const common = { path: inside ? posix.relative(cwd, path) : path, side, text, suggestion };
  if (!anchor) return { ...common, line: null, endLine: null, quote: "" };
  const span = side === "new" && lines ? locate(anchor, lines) : anchor;
  const more = anchor.lines.length > QUOTED_LINES ? "\n…" : "";
  const brief = shorten(anchor.quote ?? anchor.lines.slice(0, QUOTED_LINES).join("\n") + more, QUOTED_LENGTH);
  // A suggestion replaces whole lines, so it quotes all of them.
  const quote = suggestion === undefined ? brief : anchor.lines.join("\n");
  const { line, endLine } = span ?? anchor;
  return { ...common, line, endLine, quote, ...(!span && { outdated: true }) };
}
