import { posix } from "node:path";
import type { SentComment } from "../attention/kinds/review.ts";
import type { LineSpan } from "../comments/anchor.ts";
import type { Comment, RoundComment } from "../comments/comment.ts";
import type { SentThread } from "../comments/threads.ts";
import { shorten } from "../protocol/text.ts";
import type { CommentedText } from "./commented-text.ts";

/** Quotes are short, because the agent has the file and needs only enough to find the place. */
const [QUOTED_LINES, QUOTED_LENGTH] = [12, 1000];
/** A comment that is sent again repeats this many of its thread's last entries. */
const REPEATED = 3;

interface Setting {
  /** The agent's folder. */
  cwd: string;
  files: CommentedText;
  /** The commit that is the branch's base now. */
  fork?: string;
  threads: readonly SentThread[];
}

/** Returns the comments as the round keeps them, and as the agent gets them: by file and line, and up to date. */
export async function sentComments(
  comments: readonly Comment[],
  setting: Setting,
): Promise<{ kept: RoundComment[]; sent: SentComment[] }> {
  const both = await Promise.all(
    comments.map(async (comment) => {
      const { span, fingerprint } = await setting.files.find(comment);
      return { kept: { ...comment, fingerprint }, sent: await sentComment(comment, span, setting) };
    }),
  );
  const sent = both
    .map(({ sent }) => sent)
    .sort((a, b) => (a.path === b.path ? (a.line ?? 0) - (b.line ?? 0) : a.path < b.path ? -1 : 1));
  return { kept: both.map(({ kept }) => kept), sent };
}

async function sentComment(comment: Comment, now: LineSpan | undefined, setting: Setting): Promise<SentComment> {
  const { side, anchor, text, suggestion, replyTo } = comment;
  const { cwd, threads } = setting;
  const relative = (path: string): string =>
    cwd.length > 1 && path.startsWith(`${cwd}/`) ? posix.relative(cwd, path) : path;
  const entries = replyTo === undefined ? undefined : threads.find(({ id }) => id === replyTo)?.entries;
  const earlier = entries?.flatMap(({ comment }) => saidIn(comment) || []).slice(-REPEATED);
  const common = { path: relative(comment.path), side, text, suggestion, ...(earlier && { earlier }) };
  if (!anchor) return { ...common, line: null, endLine: null, quote: "" };

  const more = anchor.lines.length > QUOTED_LINES ? "\n…" : "";
  const brief = shorten(anchor.quote ?? anchor.lines.slice(0, QUOTED_LINES).join("\n") + more, QUOTED_LENGTH);
  // A suggestion replaces whole lines, so it quotes all of them.
  const quote = suggestion === undefined ? brief : anchor.lines.join("\n");
  const repeat = suggestion === undefined && anchor.repeat;
  const quoted = { ...common, quote, ...(repeat && { occurrence: repeat.number, after: repeat.after }) };
  if (side === "new" && now) return { ...quoted, ...now };

  const past = await findInPast(comment, setting);
  const { line, endLine } = past ?? anchor;
  const renamed = past && past.path !== comment.path && { path: relative(past.path), renamedTo: common.path };
  return {
    ...quoted,
    line,
    endLine,
    ...(side === "new" && { outdated: true }),
    ...(past && { commit: past.commit }),
    ...renamed,
  };
}

/** Finds a commit that has the comment's lines. For lines of the base, that is the base of now if it still has them. */
async function findInPast(
  comment: Comment,
  { files, fork }: Setting,
): Promise<(LineSpan & { commit: string; path: string }) | undefined> {
  if (!comment.origin) return undefined;
  const { path, isBase, commit: own } = comment.origin;
  for (const commit of new Set(isBase ? [fork, own] : [own, comment.side === "old" ? fork : undefined])) {
    const span = commit && (await files.findInCommit(comment, commit, path));
    if (span) return { ...span, commit, path };
  }
  return undefined;
}

function saidIn({ text, suggestion }: Comment): string {
  const suggested = suggestion === undefined ? "" : `Suggested replacement:\n${suggestion || "(delete these lines)"}`;
  return [text.trim(), suggested].filter(Boolean).join("\n");
}
