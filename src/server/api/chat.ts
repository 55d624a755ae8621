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
import { shorten } from "../../protocol/text.ts";
import { type Api, call, NoResult, stream, typeOnly } from "../../rpc/contract.ts";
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
    send: call(v.object({ at: At, text: v.string() }), NoResult),
    stop: call(v.object({ at: At }), v.object({ unsent: v.optional(v.string()) })),
    view: call(v.object({ at: At, view: v.picklist(["chat", "tui"]) }), NoResult),
  },
};

export function chatApi(context: OpenServerContext): Api<typeof chatContract> {
  const { agents, sessionIndex } = context;
  const ofAgent = (id: string): Promise<Found | undefined> => {
    const agent = agents.hooked(id)?.record;
    return transcriptNamed(
      agent && sessionIndex.sessionsOf(agent.machine)?.machine,
      agent?.program,
      agent?.conversation,
    );
  };
  function watch(of: { at: PaneRef } | { agent: string }, signal: AbortSignal): AsyncIterable<ChatPage | ChatState> {
    if ("agent" in of) return watchConversation(() => ofAgent(of.agent), agents.changes, signal);
    const source = { target: () => targetAt(context, of.at), changes: new Changes(), agents };
    // Each look at the pane runs programs there, so other agents' news must not cause one.
    let last: unknown;
    agents.changes.listen(() => {
      const target = sessionIndex.find(of.at);
      const now = [target?.pane, target && agents.hookedIn(target)?.record, target && agents.chats.of(target)];
      if (!Bun.deepEquals(now, last)) source.changes.announce();
      last = now;
    }, signal);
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
      send: async ({ at, text }) => context.keyboards.sendPrompt(targetAt(context, at), text),
      stop: async ({ at }) => context.keyboards.stopTurn(targetAt(context, at)),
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
