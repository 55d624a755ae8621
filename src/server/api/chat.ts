import * as v from "valibot";
import type { ChatEntry, ChatPage } from "../../agents/model.ts";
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
import { shorten } from "../../protocol/text.ts";
import { type Api, call, NoResult, stream, typeOnly } from "../../rpc/contract.ts";
import type { Target } from "../../session/asker.ts";
import type { PaneRef } from "../../session/ref.ts";
import { At } from "../../session/ref-schemas.ts";
import type { OpenServerContext } from "../context.ts";
import { targetAt } from "./cards.ts";

/** These limits on an entry's parts keep the whole entry, once escaped, under the RPC limit for one line. */
const [MAX_TEXT, MAX_DETAIL, MAX_HUNKS] = [200_000, 30_000, 200_000];
const PIECE_LENGTH = 256 * 1024;

const InPane = v.object({ at: At });
const ById = v.object({ agent: v.string() });

export const chatContract = {
  chat: {
    follow: stream(v.union([InPane, ById]), typeOnly<ChatPage | ChatState>()),
    /** Yields the entries before `cursor`, in batches. Only the last batch has the field `older`. */
    older: stream(v.intersect([v.union([InPane, ById]), v.object({ cursor: v.string() })]), typeOnly<ChatPage>()),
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
  /** Each look at a pane runs programs there, so other agents' news must not cause one. */
  function changesOf(find: () => Target | undefined, signal: AbortSignal): Changes {
    const changes = new Changes();
    let last: unknown;
    agents.changes.listen(() => {
      const target = find();
      const { chats } = agents;
      const now = target && [target.pane, agents.hookedIn(target)?.record, chats.of(target), chats.takenBackIn(target)];
      if (!now || !Bun.deepEquals(now, last)) changes.announce();
      last = now;
    }, signal);
    return changes;
  }
  function watch(of: { at: PaneRef } | { agent: string }, signal: AbortSignal): AsyncIterable<ChatPage | ChatState> {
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
            for (const [at, entries] of entryBatches(item.entries).entries())
              yield at === 0 ? { ...item, entries } : { entries };
        }
      },
      async *older(of, signal) {
        const found = await ("agent" in of ? ofAgent(of.agent) : transcriptOf(targetAt(context, of.at), agents));
        const page = await found?.transcript.older(of.cursor, signal);
        const pieces = entryBatches(page?.entries ?? []);
        for (const entries of pieces)
          yield entries === pieces.at(-1) ? { entries, older: page?.older ?? null } : { entries };
      },
      async stop({ agent }) {
        const target = paneOf(agent);
        if (!target) throw new OvviError("failed", "Only an agent in tmux or herdr can be stopped from here.");
        return context.keyboards.stopTurn(target, agent);
      },
      view: async ({ at, view }) => agents.chats.setView(targetAt(context, at), view),
    },
  };
}

/** Always returns at least one batch, which may be empty. */
function entryBatches(entries: readonly ChatEntry[]): ChatEntry[][] {
  const pieces: ChatEntry[][] = [[]];
  let length = 0;
  for (const entry of entries.map(shortenEntry)) {
    if (length > PIECE_LENGTH) {
      pieces.push([]);
      length = 0;
    }
    pieces.at(-1)?.push(entry);
    length += JSON.stringify(entry).length;
  }
  return pieces;
}

function shortenEntry({ text, input, output, edits, ...rest }: ChatEntry): ChatEntry {
  let room = MAX_HUNKS;
  return {
    ...rest,
    text: text && shorten(text, MAX_TEXT),
    input: input && shorten(input, MAX_DETAIL),
    output: output && shorten(output, MAX_DETAIL),
    // Half a hunk cannot be drawn, so a file's diff is whole or left out.
    edits: edits?.slice(0, 200).map(({ path, hunks }) => {
      room -= hunks.length;
      return { path: shorten(path, 500), hunks: room < 0 ? "" : hunks };
    }),
  };
}
