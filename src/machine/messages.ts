import * as v from "valibot";
import { CARRIERS, FILE_STATES, MAX_MESSAGE_LENGTH, MAX_MESSAGES, MAX_MISSED } from "../protocol/message.ts";
import { call, NoResult } from "../rpc/contract.ts";
import { MAX_LINE_BYTES } from "../rpc/frames.ts";
import { cutList, ShortText } from "./bounds.ts";
import { RequestId } from "./slot.ts";

const flag = v.optional(v.boolean());
const text = v.pipe(v.string(), v.maxLength(MAX_MESSAGE_LENGTH));
const pid = v.pipe(v.number(), v.safeInteger(), v.minValue(2));
const state = v.picklist(FILE_STATES);
const note = { by: v.optional(v.picklist(CARRIERS)), why: v.optional(ShortText) };

const Recipient = v.object({
  program: v.pipe(v.string(), v.regex(/^[\w.-]{1,40}$/)),
  folder: v.optional(ShortText),
  session: v.optional(ShortText),
  process: v.optional(v.object({ pid, start: v.optional(ShortText) })),
  pane: v.optional(v.tuple([ShortText, ShortText])),
  conversation: v.optional(ShortText),
});

export const NewMessageSchema = v.object({
  text,
  to: Recipient,
  typed: flag,
  limited: flag,
  after: v.optional(RequestId),
  answers: v.optional(RequestId),
  asked: v.optional(
    v.object({ choices: v.pipe(v.array(ShortText), v.maxLength(20)), free: v.boolean(), confined: v.boolean() }),
  ),
});

/** A message as its machine lists it. A long text is cut. */
export const ListedMessage = v.object({
  ...NewMessageSchema.entries,
  ...note,
  text: ShortText,
  id: RequestId,
  state,
  time: v.pipe(v.number(), v.minValue(0), v.maxValue(8e15)),
});

/** Every message that is open or has just been delivered, oldest first, and the agents whose extension listens. */
export const OutboxNews = v.object({
  messages: cutList(ListedMessage, { count: (MAX_MESSAGES + MAX_MISSED) * 2, length: MAX_LINE_BYTES / 4 }),
  listening: cutList(pid, { count: 1000, length: 10_000 }),
});
export type OutboxNews = v.InferOutput<typeof OutboxNews>;

/** The person's messages to a machine's agents. `agents.watch` lists them, and docs/protocol.md describes the files. */
export const messagesContract = {
  messages: {
    /** Does nothing if the id has been stored before. Returns the message as it is listed now, if it is. */
    put: call(
      v.object({ id: RequestId, state, message: v.object({ ...NewMessageSchema.entries, why: note.why }) }),
      v.nullable(ListedMessage),
    ),
    /** Returns whether the message was in one of the states `from`, and this call moved it. */
    move: call(v.object({ id: RequestId, from: v.array(state), state, ...note }), v.boolean()),
    /** Says more exactly who a message that has not been claimed is for. */
    readdress: call(v.object({ id: RequestId, to: Recipient }), NoResult),
    /** Returns a message's state, for as long as the machine remembers its id. */
    state: call(v.object({ id: RequestId }), v.nullable(state)),
    /** Returns a message's whole text. */
    text: call(v.object({ id: RequestId }), v.nullable(text)),
  },
};
