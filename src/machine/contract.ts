import * as v from "valibot";
import { type Presence, RANKS } from "../protocol/presence.ts";
import { type Api, Bytes, call, NoParams, NoResult, stream } from "../rpc/contract.ts";
import { agentsContract } from "./agents.ts";
import { cutList, ShortText } from "./bounds.ts";
import { conversationsContract } from "./conversations.ts";
import { filesContract } from "./files.ts";
import { portsContract } from "./ports.ts";
import { ToldPushTroubles } from "./push-trouble.ts";
import { reviewsContract } from "./reviews.ts";
import { setupContract } from "./setup.ts";
import { AnswerSchema, RequestId, RingSchema, SlotSchema } from "./slot.ts";
import { sqliteContract } from "./sqlite.ts";
import { treeContract } from "./tree.ts";
import { uploadsContract } from "./uploads.ts";

const text = v.optional(v.string());

/** These schemas drop a bad value, so that another listener's presence file cannot break the link. */
const [toldText, toldCount] = [
  v.fallback(v.optional(ShortText), undefined),
  v.fallback(v.optional(v.number()), undefined),
];

const words = { key: ShortText, title: ShortText, source: ShortText, confined: v.boolean() };
const toldList = <Item>(item: v.GenericSchema<unknown, Item>): v.GenericSchema<unknown, Item[] | undefined> =>
  v.fallback(v.optional(cutList(item, { count: 40, length: 24 * 1024 })), undefined);

const PresenceSchema: v.GenericSchema<unknown, Presence> = v.object({
  protocol: v.number(),
  remote: v.boolean(),
  rank: v.picklist(RANKS),
  desk: v.boolean(),
  take_ms: v.number(),
  agent_events: v.optional(v.boolean()),
  listener: toldText,
  name: toldText,
  origin: toldText,
  waiting: toldCount,
  waiting_here: toldCount,
  shared: toldCount,
  held: toldList(v.object({ ...words, deadline: v.number() })),
  unpushed: toldList(v.object({ ...words, body: ShortText })),
  push_troubles: ToldPushTroubles,
  sessions: v.array(v.object({ name: v.string(), socket: text, shown: v.array(v.string()) })),
});

const Listeners = cutList(PresenceSchema, { count: 64, length: 256 * 1024 });

const RequestEvent = v.object({
  ...SlotSchema.entries,
  /** The ring is absent when the client knows only herdr's token. */
  ring: v.optional(RingSchema),
  /** The request's age in milliseconds, by the machine's own clock. */
  age: v.optional(v.number()),
  /** The other listeners on the machine. */
  rivals: Listeners,
});

/** A mailbox file, or why it may not be read. */
const MailboxFile = v.union([v.object({ bytes: Bytes }), v.object({ fault: ShortText })]);
const Taken = v.object({ request: MailboxFile, input: v.optional(MailboxFile), proof: v.optional(ShortText) });
const Orphan = v.object({ event: RequestEvent, taken: Taken, ticket: RequestId });
const HerdrSocket = v.object({ name: v.string(), socket: v.string() });
const HerdrSockets = cutList(HerdrSocket, { count: 256, length: 64 * 1024 });

const Output = v.union([v.object({ stdout: Bytes }), v.object({ stderr: Bytes }), v.object({ code: v.number() })]);

/** All that a listener can do on a machine. The local machine implements it, and a relay serves the same code. */
export const machineContract = {
  mailbox: {
    /** Yields each waiting request, at once and at every rescan. It also repairs the mailbox folders and the shim. */
    watch: stream(NoParams, RequestEvent),
    look: call(SlotSchema, v.nullable(RequestEvent)),
    /**
     * Returns null when another listener was quicker, or the client has gone. A take that won returns the request again
     * for the same `ticket`, so a take whose reply was lost can be repeated.
     */
    take: call(v.object({ ...SlotSchema.entries, ticket: RequestId }), v.nullable(Taken)),
    /** Whether the client of a taken request is still there. */
    awaited: call(SlotSchema, v.boolean()),
    /** Whether a request has an answer that nobody has read yet. */
    uncollected: call(SlotSchema, v.boolean()),
    /** Tells the client that its request waits for the person, so it waits up to its ring's `longest`. Idempotent. */
    extend: call(SlotSchema, NoResult),
    /** The requests that the calling listener has taken, in this run or an earlier one, and not answered. */
    orphans: stream(NoParams, Orphan),
    /** Does nothing if the client has gone or has its answer. Unless `kept`, it ends the request without an answer. */
    answer: call(v.object({ ...SlotSchema.entries, answer: AnswerSchema, kept: v.boolean() }), NoResult),
  },
  presence: {
    write: call(PresenceSchema, NoResult),
    /** Yields the other listeners at once, and again within a second of each change. */
    others: stream(NoParams, Listeners),
    /** Removes this listener's presence file, and returns the listeners that remain. */
    leave: call(NoParams, Listeners),
  },
  ...agentsContract,
  herdr: {
    sockets: call(NoParams, HerdrSockets),
    /** Yields the sockets at once, and again whenever a server starts or stops. */
    watch: stream(NoParams, HerdrSockets),
  },
  files: filesContract,
  tree: treeContract,
  uploads: uploadsContract,
  reviews: reviewsContract,
  ports: portsContract,
  sqlite: sqliteContract,
  setup: setupContract,
  conversations: conversationsContract,
  process: {
    /** Returns null for each process that has ended, and otherwise text that differs if its id is reused. */
    starts: call(
      v.object({ pids: v.array(v.pipe(v.number(), v.integer(), v.minValue(2))) }),
      v.array(v.nullable(ShortText)),
    ),
    /** Returns a process and its ancestors, nearest first. */
    lineage: call(
      v.object({ pid: v.pipe(v.number(), v.integer()) }),
      v.array(v.object({ pid: v.number(), inTerminal: v.boolean() })),
    ),
    /** Returns the path at which the user's own terminal would find a program. */
    which: call(v.object({ program: v.string() }), v.nullable(ShortText)),
    /** Runs a program, with no shell, until it exits or the stream ends. The input is its standard input. */
    run: stream(
      v.object({ argv: v.array(v.string()), cwd: text, env: v.optional(v.record(v.string(), v.string())) }),
      Output,
      Bytes,
    ),
  },
  socket: {
    /** Connects to a Unix socket, sends `greeting` immediately, and yields what comes back. */
    exchange: stream(v.object({ path: v.string(), greeting: Bytes }), Bytes),
  },
};

export type MachineApi = Api<typeof machineContract>;
export type Slot = v.InferOutput<typeof SlotSchema>;
export type RequestEvent = v.InferOutput<typeof RequestEvent>;
export type MailboxFile = v.InferOutput<typeof MailboxFile>;
export type Orphan = v.InferOutput<typeof Orphan>;
export type Taken = v.InferOutput<typeof Taken>;
export type HerdrSocket = v.InferOutput<typeof HerdrSocket>;
export type Output = v.InferOutput<typeof Output>;
