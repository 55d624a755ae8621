import * as v from "valibot";
import type { Entry, Page } from "../../agents/model.ts";
import { type AgentState, sendPrompt, stopTurn } from "../../agents/talk.ts";
import { transcriptOf, watchConversation, watchState } from "../../agents/watch.ts";
import { merge } from "../../async/merge.ts";
import { shorten } from "../../protocol/text.ts";
import { type Api, call, NoResult, stream } from "../../rpc/contract.ts";
import type { ServedParts } from "../context.ts";
import { targetAt } from "./cards.ts";
import { At, sent } from "./shapes.ts";

/** Of one entry's parts. Together, and escaped, they stay under the limit of a line. */
const [MAX_TEXT, MAX_DETAIL, MAX_HUNKS] = [200_000, 30_000, 200_000];
const PIECE_LENGTH = 256 * 1024;

export const chatContract = {
  chat: {
    follow: stream(v.object({ at: At }), sent<Page | { state: AgentState }>()),
    /** Together they go before what the page has. The last has `older`. */
    older: stream(v.object({ at: At, cursor: v.string() }), sent<Page>()),
    send: call(v.object({ at: At, text: v.string() }), NoResult),
    stop: call(v.object({ at: At }), NoResult),
    view: call(v.object({ at: At, view: v.picklist(["chat", "tui"]) }), NoResult),
  },
};

export function chatApi(parts: ServedParts): Api<typeof chatContract> {
  const { chats, atlas } = parts;
  return {
    chat: {
      async *follow({ at }, signal) {
        const source = { target: () => targetAt(parts, at), changes: atlas.changes, chats };
        for await (const item of merge<Page | { state: AgentState }>(
          watchState(source, signal),
          watchConversation(source, signal),
        )) {
          if ("state" in item) yield item;
          else
            for (const [at, entries] of piecesOf(item.entries).entries())
              yield at === 0 ? { ...item, entries } : { entries };
        }
      },
      async *older({ at, cursor }, signal) {
        const page = await (await transcriptOf(targetAt(parts, at), chats))?.transcript.older(cursor, signal);
        const pieces = piecesOf(page?.entries ?? []);
        for (const entries of pieces)
          yield entries === pieces.at(-1) ? { entries, older: page?.older ?? null } : { entries };
      },
      send: async ({ at, text }) => sendPrompt(targetAt(parts, at), text, chats),
      stop: async ({ at }) => stopTurn(targetAt(parts, at), chats),
      view: async ({ at, view }) => chats.setView(targetAt(parts, at), view),
    },
  };
}

/** At least one. */
function piecesOf(entries: readonly Entry[]): Entry[][] {
  const pieces: Entry[][] = [[]];
  let length = 0;
  for (const entry of entries.map(cut)) {
    if (length > PIECE_LENGTH) {
      pieces.push([]);
      length = 0;
    }
    pieces.at(-1)?.push(entry);
    length += JSON.stringify(entry).length;
  }
  return pieces;
}

function cut({ text, input, output, edits, ...rest }: Entry): Entry {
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
