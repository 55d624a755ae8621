import * as v from "valibot";
import type { ChatPage } from "../../agents/model.ts";
import {
  type ChatState,
  type Found,
  transcriptNamed,
  transcriptOf,
  watchConversation,
  watchState,
} from "../../agents/watch.ts";
import { Changes } from "../../async/changes.ts";
import { interleave } from "../../async/interleave.ts";
import { OvviError } from "../../protocol/errors.ts";
import { MAX_IMAGE_BYTES } from "../../protocol/limits.ts";
import { type Api, call, NoResult, stream, typeOnly } from "../../rpc/contract.ts";
import { bytePieces } from "../../rpc/flow.ts";
import type { Target } from "../../session/asker.ts";
import { At } from "../../session/ref-schemas.ts";
import type { OpenServerContext } from "../context.ts";
import { targetAt } from "./cards.ts";
import { entryBatches } from "./chat-batches.ts";

const InPane = v.object({ at: At });
const ById = v.object({ agent: v.string() });
const Ended = v.object({ ended: v.object({ machine: v.string(), program: v.string(), source: v.string() }) });
const Whose = v.union([InPane, ById, Ended]);
export type Whose = v.InferOutput<typeof Whose>;
/** The id that a window gets for an image names the conversation too. */
const ImageId = v.pipe(v.string(), v.parseJson(), v.tuple([Whose, v.string()]));

export const chatContract = {
  chat: {
    follow: stream(Whose, typeOnly<ChatPage | ChatState>()),
    /** Yields the entries before `cursor`, in batches. Only the last batch has the field `older`. */
    older: stream(v.intersect([Whose, v.object({ cursor: v.string() })]), typeOnly<ChatPage>()),
    /** Yields an image's bytes in pieces, each in base64. */
    image: stream(v.object({ id: v.string() }), v.string()),
    stop: call(ById, v.object({ unsent: v.optional(v.string()) })),
    view: call(v.object({ at: At, view: v.picklist(["chat", "tui"]) }), NoResult),
  },
};

export function chatApi(context: OpenServerContext): Api<typeof chatContract> {
  const { agents, sessionIndex } = context;
  const paneOf = (id: string): Target | undefined => {
    const agent = agents.find(id);
    return agent?.pane && !agent.confined && agent.paneId ? sessionIndex.find(agent.pane) : undefined;
  };
  const ofAgent = (id: string): Promise<Found | undefined> => {
    const [record, target] = [agents.hooked(agents.find(id)?.id ?? id)?.record, paneOf(id)];
    if (target && !record) return transcriptOf(target, agents);
    const machine = record && sessionIndex.sessionsOf(record.machine)?.machine;
    return transcriptNamed(machine, record?.program, record?.conversation, target && agents.chats.takenBackIn(target));
  };
  function find(of: Whose): Promise<Found | undefined> {
    if ("agent" in of) return ofAgent(of.agent);
    if ("at" in of) return transcriptOf(targetAt(context, of.at), agents);
    const { machine, program, source } = of.ended;
    return transcriptNamed(sessionIndex.sessionsOf(machine)?.machine, program, source);
  }
  /** Each look at a pane runs programs there, so other agents' news must not cause one. */
  function changesOf(findPane: () => Target | undefined, signal: AbortSignal): Changes {
    const changes = new Changes();
    let last: unknown;
    agents.changes.listen(() => {
      const target = findPane();
      const { chats } = agents;
      const now = target && [target.pane, agents.hookedIn(target)?.record, chats.of(target), chats.takenBackIn(target)];
      if (!now || !Bun.deepEquals(now, last)) changes.announce();
      last = now;
    }, signal);
    return changes;
  }
  function watch(of: Whose, signal: AbortSignal): AsyncIterable<ChatPage | ChatState> {
    if ("ended" in of) return watchConversation(() => find(of), new Changes(), signal);
    const changes = changesOf(() => ("agent" in of ? paneOf(of.agent) : sessionIndex.find(of.at)), signal);
    if ("agent" in of) return watchConversation(() => ofAgent(of.agent), changes, signal);
    const source = { target: () => targetAt(context, of.at), changes, agents };
    const pages = watchConversation(() => transcriptOf(source.target(), agents), source.changes, signal);
    return interleave<ChatPage | ChatState>(watchState(source, signal), pages, "both");
  }
  return {
    chat: {
      async *follow(of, signal) {
        for await (const item of watch(of, signal)) {
          if ("state" in item) yield item;
          else
            for (const [at, entries] of entryBatches(item.entries, imageIds(of)).entries())
              yield at === 0 ? { ...item, entries } : { entries };
        }
      },
      async *older(of, signal) {
        const found = await find(of);
        const page = await found?.transcript.older(of.cursor, signal);
        const pieces = entryBatches(page?.entries ?? [], imageIds(of));
        for (const entries of pieces)
          yield entries === pieces.at(-1) ? { entries, older: page?.older ?? null } : { entries };
      },
      async *image({ id }, signal) {
        const [of, own] = v.parse(ImageId, id);
        const bytes = await (await find(of))?.transcript.image(own, signal);
        if (!bytes) throw new OvviError("failed", "The conversation no longer has it.");
        if (bytes.length > MAX_IMAGE_BYTES) throw new OvviError("failed", "It is too large.");
        for (const piece of bytePieces(bytes)) yield piece.toBase64();
      },
      async stop({ agent }) {
        const target = paneOf(agent);
        if (!target) throw new OvviError("failed", "ovvi cannot type into this agent's terminal, so stop it there.");
        return context.keyboards.stopTurn(target, agent);
      },
      view: async ({ at, view }) => agents.chats.setView(targetAt(context, at), view),
    },
  };
}

function imageIds(of: Whose): (own: string) => string {
  const whose = "agent" in of ? { agent: of.agent } : "at" in of ? { at: of.at } : { ended: of.ended };
  return (own) => JSON.stringify([whose, own]);
}
