import * as v from "valibot";
import { ShownPushTroubleSchema } from "../../machine/push-trouble.ts";
import { LINK_STATES } from "../../machine/remote/fault.ts";
import { AGENT_STATES } from "../../protocol/agent-state.ts";
import { CHANNELS, MESSAGE_STATES } from "../../protocol/message-state.ts";
import { type Api, call, NoParams, NoResult, stream } from "../../rpc/contract.ts";
import { SCOPES } from "../../store/devices.ts";
import { JournalEntry } from "../../store/journal.ts";

export const LONGEST_WAIT_MS = 30_000;

const count = v.pipe(v.number(), v.integer(), v.minValue(0));

const text = v.nullable(v.string());
const named = { machine: v.string() };

const MachineEntry = v.object({
  id: v.string(),
  name: v.string(),
  target: text,
  via: text,
  state: v.picklist(LINK_STATES),
  reason: text,
  version: text,
  rtt_ms: v.nullable(v.number()),
});
export type MachineEntry = v.InferOutput<typeof MachineEntry>;

const DeviceEntry = v.object({
  id: v.number(),
  name: v.string(),
  scope: v.picklist(SCOPES),
  paired: text,
  last_used: text,
});

const ListedAgent = v.object({
  id: v.string(),
  program: v.string(),
  machine: v.string(),
  folder: v.string(),
  repository: text,
  branch: text,
  title: text,
  state: v.picklist(AGENT_STATES),
  since: text,
  text: v.string(),
  background: v.number(),
  pane: text,
  waiting: v.array(v.string()),
  channel: v.picklist(CHANNELS),
});
export type ListedAgent = v.InferOutput<typeof ListedAgent>;

/** A step in connecting: an upload's progress, if there is an upload, and finally the connected machine. */
const Connecting = v.union([
  v.object({ progress: v.object({ sent: v.number(), size: v.number() }) }),
  v.object({ machine: MachineEntry, installed: v.optional(v.object({ shim: v.string(), onPath: v.boolean() })) }),
]);
export type Connecting = v.InferOutput<typeof Connecting>;

/** A path on the window's port, and the secret that this listener alone answers there. */
const Probe = v.object({ port: v.number(), path: v.string(), proof: v.string() });
export type Probe = v.InferOutput<typeof Probe>;

/** `url` holds a pairing code. `handover` leads there for the listener's user alone, so is safe on a command line. */
const Invitation = v.object({ url: v.string(), port: v.number(), handover: v.optional(v.string()) });
export type Invitation = v.InferOutput<typeof Invitation>;

/** `withTyped` says that a review's comments or note from the window went along. */
const Answered = v.object({ id: v.string(), answer: text, sent: v.boolean(), withTyped: v.optional(v.boolean()) });
export type Answered = v.InferOutput<typeof Answered>;

/** What the local verbs can ask of the running listener. Nothing here is reachable from a mailbox. */
export const controlContract = {
  listener: {
    /** A verb of any release calls this first, so its shape is fixed. Releases before 0.3.0 give no `revision`. */
    describe: call(
      NoParams,
      v.object({ pid: v.number(), version: v.string(), desk: v.boolean(), revision: v.optional(v.number(), 0) }),
    ),
    id: call(NoParams, v.string()),
  },
  machines: {
    list: call(NoParams, v.array(MachineEntry)),
    find: call(v.object(named), MachineEntry),
    add: stream(v.object({ name: v.string(), target: text, via: text, binary: text }), Connecting),
    retry: stream(v.object(named), Connecting),
    rename: call(v.object({ ...named, name: v.string() }), MachineEntry),
    /** `left` says why ovvi's files stay on the machine, if they do. `undone` lists agents whose setup was undone. */
    remove: call(
      v.object(named),
      v.object({
        id: v.string(),
        name: v.string(),
        left: text,
        undone: v.array(v.string()),
        kept: v.array(v.string()),
      }),
    ),
  },
  window: {
    /** Opens the port, and returns an address that pairs one browser. With no `device`, the scope is `full`. */
    invite: call(
      v.object({ device: v.optional(v.object({ name: v.string(), scope: v.picklist(SCOPES) })) }),
      Invitation,
    ),
    isUnused: call(v.object({ url: v.string() }), v.boolean()),
    forget: call(NoParams, NoResult),
    /** Yields one probe, which works until the stream is ended. */
    probe: stream(NoParams, Probe),
  },
  devices: {
    rename: call(v.object({ device: v.string(), name: v.string() }), DeviceEntry),
    /** `also_revoked` lists the devices that were paired through the revoked device. */
    revoke: call(
      v.object({ device: v.string() }),
      v.object({ ...DeviceEntry.entries, also_revoked: v.array(DeviceEntry) }),
    ),
  },
  agents: {
    /** `gaps` names each machine whose agents may be missing or out of date, and says why. */
    list: call(NoParams, v.object({ agents: v.array(ListedAgent), gaps: v.array(v.string()) })),
    /** Lists the newest conversations that have ended. `more` says that older ones match too. */
    ended: call(
      v.object({ find: v.optional(v.string()) }),
      v.object({ agents: v.array(ListedAgent), gaps: v.array(v.string()), more: v.boolean() }),
    ),
    /** Returns the whole name of each of these agents that is known, by its id. */
    names: call(v.object({ ids: v.array(v.string()) }), v.record(v.string(), v.string())),
    /** `agent` is an id or the start of one. It waits a moment, to be able to say that the message is delivered. */
    send: call(
      v.object({ agent: v.string(), text: v.string() }),
      v.object({ id: v.string(), state: v.picklist(MESSAGE_STATES), why: v.optional(v.string()) }),
    ),
  },
  questions: {
    missed: call(
      NoParams,
      v.array(
        v.object({
          id: v.string(),
          time: v.string(),
          source: v.string(),
          question: v.string(),
          choices: v.array(v.string()),
          text: v.boolean(),
        }),
      ),
    ),
    /** A null `text` dismisses the question. An answer that is not `sent` is kept until its machine can take it. */
    answer: call(v.object({ id: v.string(), text }), Answered),
  },
  pushes: {
    troubles: call(NoParams, v.array(ShownPushTroubleSchema)),
    test: call(NoParams, NoResult),
  },
  events: {
    /** Returns entries numbered `from` or higher, or by default only new ones. Waits up to `wait_ms` for the first. */
    watch: call(
      v.object({ from: v.optional(count), wait_ms: v.optional(count) }),
      v.object({ events: v.array(JournalEntry), next: v.number() }),
    ),
  },
};

export type ControlApi = Api<typeof controlContract>;
