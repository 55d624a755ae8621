import * as v from "valibot";
import { MAX_COMMENT_LENGTH } from "../../comments/limit.ts";
import { OvviError } from "../../protocol/errors.ts";
import { oneLine, printable } from "../../protocol/text.ts";
import type { PendingKind } from "../kind.ts";

const Review = v.object({
  title: v.string(),
  scope: v.string(),
  /** The card's pane. `iid`, `kind` and `arg` are the card's label when the review began. */
  at: v.object({ machine: v.string(), session: v.string(), pane: v.string() }),
  iid: v.optional(v.string()),
  kind: v.string(),
  arg: v.string(),
  /** The part of the card that was named, such as one folder of a repository. */
  part: v.optional(v.string()),
  /** The commit at which the change ended when the review began, and its branch. */
  checkout: v.optional(v.object({ commit: v.string(), branch: v.optional(v.string()) })),
  /** The asker's folder, to which the comments' paths are relative. */
  cwd: v.string(),
  /** The words that named the subject. With `caller`, they decide whether a later review replaces this one. */
  words: v.optional(v.string()),
  caller: v.optional(v.string()),
});
export type Review = v.InferOutput<typeof Review>;

const COMMAND_LINE = "command line";

/** A comment as the agent gets it. A comment on a whole file has null for its lines. */
const SentComment = v.object({
  path: v.string(),
  line: v.nullable(v.number()),
  endLine: v.nullable(v.number()),
  side: v.picklist(["new", "old"]),
  quote: v.string(),
  text: v.string(),
  suggestion: v.optional(v.string()),
  /** The quoted text is no longer in the file, and the line numbers say where it was. */
  outdated: v.optional(v.boolean()),
  /** The commit in which `path` has those lines, if the file on disk does not. */
  commit: v.optional(v.string()),
  /** The file's path now, if it has been renamed since that commit. */
  renamedTo: v.optional(v.string()),
  /** If the lines have the quote more than once: which of them is meant, from 1, and the words before it. */
  occurrence: v.optional(v.number()),
  after: v.optional(v.string()),
  /** What earlier rounds have said about these lines, if the comment is sent again. */
  earlier: v.optional(v.array(v.string())),
});
export type SentComment = v.InferOutput<typeof SentComment>;

const Reviewed = v.object({
  verdict: v.picklist(["approved", "changes"]),
  note: v.pipe(v.string(), v.maxLength(MAX_COMMENT_LENGTH)),
  comments: v.array(SentComment),
  /** The name of the device that gave the verdict, or `command line`. */
  by: v.optional(v.string()),
});
export type Reviewed = v.InferOutput<typeof Reviewed>;

/** Formats a review for a model to act on. Comments that were sent while no review waited name their `subject`. */
export function reviewText(
  { verdict, note, comments, by }: Omit<Reviewed, "verdict"> & Partial<Reviewed>,
  subject?: string,
): string {
  const count = `${comments.length} ${comments.length === 1 ? "comment" : "comments"}`;
  const heading = { approved: "Approved", changes: "Changes requested", none: "Feedback" };
  const first = `${heading[verdict ?? "none"]}${comments.length > 0 ? `, with ${count}` : ""}${subject ? `${comments.length > 0 ? "," : ""} on ${oneLine(subject)}` : "."}`;
  const giver = by === COMMAND_LINE ? "on the command line" : `in the window, on the device "${oneLine(by ?? "")}"`;
  const parts = [by ? `${first}\nThis verdict was given ${giver}.` : first, note.trim(), ...comments.map(commentText)];
  return `${printable(parts.filter(Boolean).join("\n\n"))}\n`;
}

function commentText(comment: SentComment): string {
  const { path, line, endLine, quote, text, suggestion, earlier = [] } = comment;
  const lines = line === null ? " (the whole file)" : endLine === line ? `:${line}` : `:${line}-${endLine}`;
  const remarks = remarksOn(comment);
  const remark = remarks.length > 0 ? ` (${oneLine(remarks.join("; "))})` : "";
  const quoted = quote === "" ? [] : quote.split("\n").map((line) => `> ${line}`);
  const fence = "`".repeat(Math.max(2, ...(suggestion?.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  const replacement =
    suggestion === ""
      ? ["Suggested: delete these lines."]
      : ["Suggested replacement for these lines:", fence, suggestion, fence];
  const again = earlier.map((said) => `Said before, and still open: ${said}`);
  const rest = [again, text.trim() || [], suggestion === undefined ? [] : replacement].flat();
  return [`${oneLine(path)}${lines}${remark}`, ...quoted, ...rest].join("\n");
}

function remarksOn({ side, outdated, commit, renamedTo, occurrence, after }: SentComment): string[] {
  const where = commit ? `, in commit ${commit.slice(0, 12)}` : "";
  return [
    outdated ? `outdated: this text is no longer there${commit ? `, and was${where.slice(1)}` : ""}` : "",
    side === "old" ? `before the change${where || ", as the reviewed diff had it"}` : "",
    renamedTo ? `the file is now ${renamedTo}` : "",
    occurrence ? `occurrence ${occurrence} of the quoted words${after ? `, after "${after}"` : ""}` : "",
  ].filter(Boolean);
}

/** Reads the text that `ovvi answer` takes for a review. */
export function parseVerdict(text: string): Required<Reviewed> {
  const [, word, note = ""] = /^\s*(approved?|changes)\s*(?::(.*))?$/is.exec(text) ?? [];
  if (!word) throw new OvviError("bad_argument", "the answer must be approve, or 'changes: <note>'");
  const verdict = word.toLowerCase() === "changes" ? "changes" : "approved";
  return { verdict, note: note.trim(), comments: [], by: COMMAND_LINE };
}

export const review: PendingKind<Review, Reviewed> = {
  payload: Review,
  answer: Reviewed,
  shared: true,
  describe: ({ title }) => ({ title: "Review", body: title }),
  refusals: {
    declined: "the person dismissed the review",
    timeout: "the review was withdrawn, or a later one took its place",
  },
  accept(_review, answer) {
    if (answer.verdict === "approved" || answer.note.trim() !== "" || answer.comments.length > 0) return answer;
    throw new OvviError("bad_argument", "say what should change, in a note or a comment");
  },
  byVerb: {
    usage: () => "approve | 'changes: <note>'",
    parse: parseVerdict,
  },
  printed: (answer, { payload }) => ({ result: { ...answer, pane: payload.at.pane }, text: reviewText(answer) }),
};
