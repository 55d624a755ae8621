import * as v from "valibot";
import type { Comment, Outcome, Round } from "./comment.ts";
import { MAX_COMMENT_LENGTH } from "./limit.ts";

export const Hash = v.pipe(v.string(), v.regex(/^[0-9a-f]{40,64}$/));
export const CommentId = v.pipe(v.string(), v.maxLength(100));
export const RoundId = v.pipe(v.string(), v.regex(/^\d{13}-\w{1,12}$/));
export const VerdictSchema = v.picklist(["approved", "changes"]);

const words = v.pipe(v.string(), v.maxLength(MAX_COMMENT_LENGTH, "a comment has at most 20,000 characters"));
const path = v.pipe(v.string(), v.maxLength(4096));
const lineNumber = v.pipe(v.number(), v.integer(), v.minValue(1));
const lines = v.array(v.string());
const short = v.optional(v.pipe(v.string(), v.maxLength(8192)));

const commentEntries = {
  id: CommentId,
  path,
  side: v.picklist(["new", "old"]),
  anchor: v.optional(
    v.object({
      line: lineNumber,
      endLine: lineNumber,
      lines,
      before: lines,
      after: lines,
      rival: v.number(),
      quote: v.optional(v.string()),
      repeat: v.optional(v.object({ number: lineNumber, after: v.string() })),
    }),
  ),
  origin: v.optional(v.object({ commit: Hash, path, isBase: v.optional(v.boolean()) })),
  text: words,
  suggestion: v.optional(words),
  replyTo: v.optional(CommentId),
};

export const CommentSchema: v.GenericSchema<unknown, Comment> = v.object(commentEntries);

const Delivery = v.object({ how: v.picklist(["answer", "message", "copy"]), to: short, id: short });

export const ShownChangeSchema = v.object({
  old: Hash,
  tip: v.union([Hash, v.literal("")]),
  fork: v.optional(Hash),
  isSince: v.optional(v.boolean()),
  ignoredSpace: v.optional(v.boolean()),
});

export const RoundSchema: v.GenericSchema<unknown, Round> = v.object({
  id: RoundId,
  time: v.pipe(v.number(), v.minValue(0), v.maxValue(8e15)),
  verdict: v.optional(VerdictSchema),
  note: words,
  comments: v.array(v.object({ ...commentEntries, fingerprint: short })),
  delivery: Delivery,
  change: v.optional(ShownChangeSchema),
  hasText: v.optional(v.boolean()),
});

export const OutcomeSchema: v.GenericSchema<unknown, Outcome> = v.object({
  time: v.number(),
  verdict: v.optional(VerdictSchema),
  comments: v.number(),
  text: v.string(),
  delivery: Delivery,
  state: v.picklist(["sending", "sent", "failed"]),
  isPlaced: v.optional(v.boolean()),
  why: v.optional(v.string()),
});
