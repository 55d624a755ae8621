import * as v from "valibot";
import { isLogName } from "../protocol/agent-log.ts";
import { MAX_NAME_LENGTH } from "../protocol/agent-name.ts";
import { MAX_INPUT_BYTES } from "../protocol/limits.ts";
import { MAILBOXES } from "../protocol/paths.ts";
import { Bytes, call, NoParams, NoResult, stream } from "../rpc/contract.ts";
import { ShortText } from "./bounds.ts";
import { messagesContract, OutboxNews } from "./messages.ts";
import { AnswerSchema, RequestId, RingSchema, SlotSchema } from "./slot.ts";

/** The limit for a machine, and separately for its sandboxes. It is above what a listener shows. */
export const MAX_ITEMS = 1000;
export const MAX_ITEM_BYTES = MAX_INPUT_BYTES + 64 * 1024;
/** What a sandbox has written beyond this waits for a later look, so that a flood delays nobody else's news. */
export const BYTES_PER_LOOK = { rpc: Number.POSITIVE_INFINITY, sandbox: 1024 * 1024 };
/** How long a claim holds for a listener that neither finishes nor gives it up. */
export const CLAIM_MS = 30_000;

export const LogRef = v.object({ mailbox: v.picklist(MAILBOXES), name: v.pipe(v.string(), v.check(isLogName)) });
export type LogRef = v.InferOutput<typeof LogRef>;

/** The contents of an item's file. Its kind checks the payload. */
export const ItemFile = v.object({
  /** The mailbox that holds the item's request. */
  mailbox: v.picklist(MAILBOXES),
  kind: v.string(),
  payload: v.unknown(),
  command: v.pipe(v.string(), v.maxLength(40)),
  json: v.optional(v.boolean(), false),
  /** Who asks, as the listener that took the request found. The default is the request's own ring. */
  ring: v.optional(RingSchema),
  /** The request is confined, but a process outside the sandbox has said who made it. */
  vouched: v.optional(v.boolean(), false),
});
export type ItemFile = v.InferOutput<typeof ItemFile>;
export const ItemJson = v.pipe(v.string(), v.parseJson(), ItemFile);

/** `lines` follow those that were yielded before, unless `anew` is set. */
const LogNews = v.object({ log: LogRef, lines: v.string(), anew: v.boolean(), version: ShortText });
export type LogNews = v.InferOutput<typeof LogNews>;

/** `posted` is the request's time, by the machine's clock. `writer` says whether a sandbox could have written the file. */
const ItemNews = v.object({
  item: SlotSchema,
  writer: v.picklist(MAILBOXES),
  file: Bytes,
  ring: RingSchema,
  cwd: ShortText,
  posted: v.number(),
});
export type ItemNews = v.InferOutput<typeof ItemNews>;

/** A machine keeps this many of the names that the person has given, the newest first. */
export const MAX_NAMES = 400;

/** A name that the person has given to an agent, or has taken back if its title is empty. With `pid`, it ends with that process. */
export const GivenName = v.object({
  key: v.pipe(v.string(), v.regex(/^[0-9a-f]{12}$/)),
  title: v.pipe(v.string(), v.maxLength(MAX_NAME_LENGTH)),
  pid: v.optional(v.pipe(v.number(), v.safeInteger(), v.minValue(2))),
});
export type GivenName = v.InferOutput<typeof GivenName>;

const NamesNews = v.object({ names: v.pipe(v.array(GivenName), v.maxLength(MAX_NAMES)) });
export type NamesNews = v.InferOutput<typeof NamesNews>;

const shortName = v.optional(v.pipe(v.string(), v.maxLength(MAX_NAME_LENGTH)));
/** A folder outside any repository has neither, and one with a detached `HEAD` has no branch. */
const Checkout = v.object({ repository: shortName, branch: shortName });
export type Checkout = v.InferOutput<typeof Checkout>;

const AgentNews = v.union([
  LogNews,
  v.object({ logGone: LogRef }),
  OutboxNews,
  NamesNews,
  ItemNews,
  v.object({ itemGone: SlotSchema }),
  /** The item's caller has gone, so the item waits only for a listener to end it. */
  v.object({ abandoned: SlotSchema }),
  /** All that there is has been yielded. The text changes when the folder is made anew, as after a cleared cache. */
  v.object({ caughtUp: ShortText, now: v.number() }),
]);
export type AgentNews = v.InferOutput<typeof AgentNews>;

const claim = v.object({ key: v.string() });

/** What a machine keeps for every listener alike. docs/protocol.md describes the files. */
export const agentsContract = {
  ...messagesContract,
  agents: {
    /** Yields every log, name, open item and message, and then each change. */
    watch: stream(NoParams, AgentNews),
    /** With `first`, the line is added only if there is no log yet, and with `age` only if no event there is newer. */
    append: call(
      v.object({
        log: LogRef,
        line: v.record(v.string(), v.unknown()),
        first: v.optional(v.boolean()),
        age: v.optional(v.number()),
      }),
      NoResult,
    ),
    /** Removes a log, unless it has changed since that version. */
    remove: call(v.object({ log: LogRef, version: ShortText }), NoResult),
    /** Keeps a name. With `first`, it does so only if the machine has none with that key. */
    name: call(v.object({ ...GivenName.entries, first: v.optional(v.boolean()) }), NoResult),
    checkouts: call(v.object({ folders: v.array(v.string()) }), v.array(Checkout)),
    /** Returns the size of each transcript's file, or null if there is none. */
    sizes: call(v.object({ paths: v.array(v.string()) }), v.array(v.nullable(v.pipe(v.number(), v.safeInteger())))),
  },
  items: {
    /** Leaves a taken request open for every listener. Returns false if it has ended. Idempotent. */
    post: call(v.object({ id: RequestId, file: ItemFile }), v.boolean()),
    /** Returns whether this listener's answer was the first. It says the same again until `forget`. */
    settle: call(v.object({ ...SlotSchema.entries, answer: AnswerSchema }), v.boolean()),
    forget: call(SlotSchema, NoResult),
  },
  claims: {
    /** At most one listener has a claim at a time. A listener gets its own claim again until it has finished it. */
    take: call(claim, v.picklist(["ours", "theirs", "finished"])),
    finish: call(claim, NoResult),
    giveUp: call(claim, NoResult),
  },
};
