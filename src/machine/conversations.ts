import * as v from "valibot";
import { MAX_NAME_LENGTH } from "../protocol/agent-name.ts";
import { MAX_SEARCH_LENGTH } from "../protocol/limits.ts";
import { stream } from "../rpc/contract.ts";
import { ShortText } from "./bounds.ts";
import { Program } from "./setup.ts";

const name = v.optional(v.pipe(v.string(), v.maxLength(MAX_NAME_LENGTH)));
/** An id goes onto an agent's command line, so it must not pass for an option. */
const Id = v.pipe(v.string(), v.regex(/^\w[\w.-]{0,99}$/));

/** A conversation, as the agent's own transcript has it. */
export const Conversation = v.object({
  program: Program,
  id: Id,
  /** What the agent's `transcript` opens it by. */
  source: v.pipe(ShortText, v.regex(/^[\w/]\P{Cc}*$/u)),
  folder: ShortText,
  folderGone: v.boolean(),
  /** For a worktree, its repository's first checkout, and otherwise the folder itself. */
  project: v.optional(ShortText),
  repository: name,
  branch: name,
  title: name,
  /** When it was last written, in milliseconds since 1970. */
  time: v.pipe(v.number(), v.minValue(0), v.maxValue(8e15)),
  /** The start of its last answer, or for a search the place where a word was found. */
  text: ShortText,
  /** The program's own files say that a process has it open. */
  runs: v.boolean(),
});
export type Conversation = v.InferOutput<typeof Conversation>;

export const ConversationQuery = v.object({
  /** Each of these words must be in the conversation, in any letter case. */
  find: v.optional(v.pipe(v.string(), v.maxLength(MAX_SEARCH_LENGTH))),
  /** Keeps only that program's conversations whose ids begin like this. */
  only: v.optional(v.object({ program: v.string(), id: ShortText })),
  limit: v.number(),
});
export type ConversationQuery = v.InferOutput<typeof ConversationQuery>;

export const conversationsContract = {
  /** Yields the matching conversations, the newest first. */
  list: stream(ConversationQuery, Conversation),
};
