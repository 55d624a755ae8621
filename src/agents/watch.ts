import { onAbort } from "../async/abort.ts";
import type { Changes } from "../async/changes.ts";
import type { Machine } from "../machine/machine.ts";
import type { Target } from "../session/asker.ts";
import type { ChatEntry, ChatPage, Transcript } from "./model.ts";
import type { Agents } from "./registry.ts";
import { loadAgent } from "./table.ts";
import type { AgentView } from "./view.ts";

/** The chat is polled, because herdr reports neither a dialog nor a new conversation. */
const LOOK_MS = 1000;
const READ_MS = 5000;
const NOTHING: ChatPage = { entries: [], reset: true, older: null, unknown: true };

export interface ChatSource {
  /** Returns the pane as it was last read. */
  target(): Target;
  /** Fires when the agent's state may have changed. */
  changes: Changes;
  agents: Agents;
}

export interface Found {
  id: string;
  transcript: Transcript;
  /** The id of a prompt that is no longer part of the conversation. */
  takenBack?: string;
}

export async function transcriptNamed(
  machine?: Machine,
  program?: string,
  id?: string,
  takenBack?: string,
): Promise<Found | undefined> {
  const agent = await loadAgent(program);
  return machine && id && agent ? { id, transcript: agent.transcript(machine, id), takenBack } : undefined;
}

export async function transcriptOf(target: Target, agents: Agents): Promise<Found | undefined> {
  const id = await agents.conversation(target);
  return transcriptNamed(target.session.machine, agents.programIn(target), id, agents.chats.takenBackIn(target));
}

/** Returns the current entries of the last page of the conversation in the pane, or none if ovvi cannot read it. */
export async function latestEntries(target: Target, agents: Agents): Promise<ChatEntry[]> {
  const found = await transcriptOf(target, agents);
  for await (const page of found?.transcript.follow(AbortSignal.timeout(READ_MS)) ?? [])
    return page.entries.filter(({ rewound }) => !rewound);
  return [];
}

export type ChatState = Pick<AgentView, "state" | "paused">;

export async function* watchState(
  { target, changes, agents }: ChatSource,
  signal: AbortSignal,
): AsyncGenerator<ChatState> {
  let told: ChatState | undefined;
  for await (const _ of changes.follow(signal, LOOK_MS)) {
    const { state, paused } = await agents.look(target());
    if (state !== told?.state || paused !== told.paused) yield { state, paused };
    told = { state, paused };
  }
}

/** Yields the pages of the agent's current conversation, and starts again when the agent switches to another. */
export async function* watchConversation(
  look: () => Promise<Found | undefined>,
  changes: Changes,
  signal: AbortSignal,
): AsyncGenerator<ChatPage> {
  for (let current = await look(); !signal.aborted; ) {
    const over = new AbortController();
    const watching = onAbort(signal, () => over.abort());
    const { id, transcript, takenBack } = current ?? {};
    const next = (async () => {
      for (;;) {
        await changes.next(over.signal, LOOK_MS);
        const found = over.signal.aborted ? undefined : await look();
        if (over.signal.aborted || found?.id !== id || found?.takenBack !== takenBack) return found;
      }
    })().finally(() => over.abort());
    // A failure of `next` is thrown below, once the pages have ended.
    next.catch(() => {});
    try {
      for await (const page of transcript?.follow(over.signal) ?? [NOTHING])
        yield { ...page, entries: page.entries.filter((entry) => entry.id !== takenBack) };
      current = await next;
    } finally {
      watching.cancel();
      over.abort();
    }
  }
}
