import { useMemo, useRef, useState } from "preact/hooks";
import type { ChatEntry, ChatPage } from "../../agents/model.ts";
import { type AgentState, stateForPrompts } from "../../protocol/agent-state.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { Whose } from "../../server/api/chat.ts";
import { useLink } from "../state/parts.ts";
import { useWhileConnected } from "../state/while-connected.ts";
import { drawnEntries, type History, withMoreDrawn, withNewer, withOlder } from "./history.ts";

export interface Conversation {
  /** The entries to draw. They are undefined until the first page arrives. */
  entries?: ChatEntry[];
  /** An agent that waits only for a task in the background is idle here, since it takes prompts. */
  state?: AgentState;
  /** ovvi does not know which conversation the agent is in. */
  unknown?: boolean;
  fault?: string;
  retry(): void;
  /** Loads earlier entries. It is absent once the conversation's start is shown. */
  older?: { fault?: string; load(): void };
}

/** Follows the conversation of the agent in a pane or with that id, or one that has ended. */
export function useConversation(of: Whose, machine: string, visible: boolean): Conversation {
  const link = useLink();
  const [history, setHistory] = useState<History>();
  const [state, setState] = useState<AgentState>();
  const [unknown, setUnknown] = useState<boolean>();
  const [tries, setTries] = useState(0);
  const [olderFault, setOlderFault] = useState<string>();
  const reading = useRef<AbortController>(undefined);

  function stopReading(): void {
    reading.current?.abort();
    reading.current = undefined;
    setOlderFault(undefined);
  }

  async function follow(signal: AbortSignal): Promise<void> {
    signal.addEventListener("abort", stopReading);
    for await (const item of link.stream("chat.follow", of, signal)) {
      if ("state" in item) setState(stateForPrompts(item));
      else {
        // After a reset, an older page that is still loading may belong to another conversation.
        if (item.reset) stopReading();
        setUnknown(item.unknown);
        setHistory((history) => withNewer(history, item));
      }
    }
  }

  async function readOlder(cursor: string): Promise<void> {
    if (reading.current) return;
    reading.current = new AbortController();
    const { signal } = reading.current;
    setOlderFault(undefined);
    try {
      const pages: ChatPage[] = [];
      for await (const page of link.stream("chat.older", { ...of, cursor }, signal)) pages.push(page);
      if (!signal.aborted) setHistory((history) => (history?.older === cursor ? withOlder(history, pages) : history));
    } catch (error) {
      if (!signal.aborted) setOlderFault(messageOf(error));
    }
    if (!signal.aborted) reading.current = undefined;
  }

  function load(): void {
    if (history?.undrawn) setHistory((now) => (now?.undrawn === history.undrawn ? withMoreDrawn(now) : now));
    else if (history?.older) void readOlder(history.older);
  }

  const fault = useWhileConnected(machine, visible, follow, [tries]);
  const entries = useMemo(() => history && drawnEntries(history), [history]);
  const older = history?.undrawn || history?.older ? { fault: olderFault, load } : undefined;
  return { entries, state, unknown, fault, older, retry: () => setTries(tries + 1) };
}
