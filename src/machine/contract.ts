import * as v from "valibot";
import { isRequestId } from "../protocol/id.ts";
import { MAILBOXES } from "../protocol/paths.ts";
import { type Presence, RANKS } from "../protocol/presence.ts";
import { RING_KEYS } from "../protocol/ring.ts";
import { type Api, Bytes, call, NoParams, NoResult, stream } from "../rpc/contract.ts";
import { cutList, ShortText } from "./bounds.ts";
import { filesContract } from "./files.ts";
import { portsContract } from "./ports.ts";
import { sqliteContract } from "./sqlite.ts";
import { treeContract } from "./tree.ts";
import { uploadsContract } from "./uploads.ts";

const text = v.optional(v.string());

/** Another listener's bad value must not cost the link. */
const [toldText, toldCount] = [
  v.fallback(v.optional(ShortText), undefined),
  v.fallback(v.optional(v.number()), undefined),
];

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
  sessions: v.array(v.object({ name: v.string(), socket: text, shown: v.array(v.string()) })),
});

const Listeners = cutList(PresenceSchema, { count: 64, length: 64 * 1024 });

const uuid = v.pipe(v.string(), v.check(isRequestId));
const slot = { mailbox: v.picklist(MAILBOXES), id: uuid };
const Slot = v.object(slot);

const RequestEvent = v.object({
  ...slot,
  /** Absent when the client knows only herdr's token. */
  ring: v.optional(v.object(v.entriesFromList(RING_KEYS, v.fallback(v.optional(ShortText), undefined)))),
  /** In milliseconds, by the machine's own clock. */
  age: v.optional(v.number()),
  /** The other listeners on the machine. */
  rivals: Listeners,
});

/** A mailbox file, or why it may not be read. */
const MailboxFile = v.union([v.object({ bytes: Bytes }), v.object({ fault: ShortText })]);
const Taken = v.object({ request: MailboxFile, input: v.optional(MailboxFile) });
const Orphan = v.object({ event: RequestEvent, taken: Taken, ticket: uuid });
const Answer = v.object({ code: v.number(), stdout: v.string(), stderr: v.string() });
const HerdrSocket = v.object({ name: v.string(), socket: v.string() });
const HerdrSockets = cutList(HerdrSocket, { count: 256, length: 64 * 1024 });

const Output = v.union([v.object({ stdout: Bytes }), v.object({ stderr: Bytes }), v.object({ code: v.number() })]);

/** All that a listener can do on a machine. Its own implements this directly, and a relay serves the same code. */
export const machineContract = {
  mailbox: {
    /** Each request that waits, at once and again at every rescan. It also keeps the folders and the shim in order. */
    watch: stream(NoParams, RequestEvent),
    look: call(Slot, v.nullable(RequestEvent)),
    /**
     * Null when another listener was quicker, or the client has gone. A take that won gives the request again to the
     * same `ticket`, so one whose reply was lost can be repeated.
     */
    take: call(v.object({ ...slot, ticket: uuid }), v.nullable(Taken)),
    /** Whether the client of a taken request is still there. */
    awaited: call(Slot, v.boolean()),
    /** Tells the client that its request waits for the person, so that it waits on to its ring's `longest`. Safe to repeat. */
    extend: call(Slot, NoResult),
    /** The requests that the calling listener has taken, in this run or an earlier one, and not answered. */
    orphans: stream(NoParams, Orphan),
    /** Does nothing once the client has gone or has its answer, so it is safe to repeat. One that is not `kept` only ends the request. */
    answer: call(v.object({ ...slot, answer: Answer, kept: v.boolean() }), NoResult),
  },
  presence: {
    write: call(PresenceSchema, NoResult),
    others: call(NoParams, Listeners),
    /** Gives the listeners that remain. */
    leave: call(NoParams, Listeners),
  },
  herdr: {
    sockets: call(NoParams, HerdrSockets),
    /** The sockets, at once and whenever a server starts or stops. */
    watch: stream(NoParams, HerdrSockets),
  },
  files: filesContract,
  tree: treeContract,
  uploads: uploadsContract,
  ports: portsContract,
  sqlite: sqliteContract,
  process: {
    /** For each process, null if it has ended, or else text that tells it from a later one with its id. */
    starts: call(
      v.object({ pids: v.array(v.pipe(v.number(), v.integer(), v.minValue(2))) }),
      v.array(v.nullable(ShortText)),
    ),
    /** Where the user's own terminal would find a program. */
    which: call(v.object({ program: v.string() }), v.nullable(ShortText)),
    /** Runs a program, with no shell, until it exits or the stream ends. The input is its standard input. */
    run: stream(
      v.object({ argv: v.array(v.string()), cwd: text, env: v.optional(v.record(v.string(), v.string())) }),
      Output,
      Bytes,
    ),
  },
  socket: {
    /** Sends `greeting` to a Unix socket in the same breath as connecting, and yields what comes back. */
    exchange: stream(v.object({ path: v.string(), greeting: Bytes }), Bytes),
  },
};

export type MachineApi = Api<typeof machineContract>;
export type Slot = v.InferOutput<typeof Slot>;
export type RequestEvent = v.InferOutput<typeof RequestEvent>;
export type MailboxFile = v.InferOutput<typeof MailboxFile>;
export type Orphan = v.InferOutput<typeof Orphan>;
export type Taken = v.InferOutput<typeof Taken>;
export type HerdrSocket = v.InferOutput<typeof HerdrSocket>;
export type Output = v.InferOutput<typeof Output>;
