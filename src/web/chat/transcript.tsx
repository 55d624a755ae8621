import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { MessageView, ReachableAgent } from "../../agents/messages/views.ts";
import type { ChatEntry } from "../../agents/model.ts";
import { isAtRest } from "../../protocol/agent-state.ts";
import { parseFileLine } from "../../text/file-line.ts";
import { MessageList } from "../messages/message-list.tsx";
import { useOutgoing } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import type { Conversation } from "./conversation.ts";
import { ReadFault } from "./fault.tsx";
import { Log } from "./log.tsx";
import "./chat.css";

/** A message shows as delivered for a moment, in which the agent adds no more entries than this. */
const RECENT_ENTRIES = 60;

interface Props {
  conversation: Conversation;
  placeName: string;
  agent?: ReachableAgent;
  /** The key of the box in which the person writes to the agent. */
  box: string;
  /** How the last turn ended, as its hook said. It is shown if the conversation cannot be read. */
  lastWords?: string;
  toTerminal?(): void;
  onEnd?(isInView: boolean): void;
}

/** Shows an agent's conversation, and the messages that are on their way into it. */
export function Transcript({ conversation, placeName, agent, box, lastWords, toTerminal, onEnd }: Props): VNode {
  const { entries: read, state, unknown, fault, retry, older } = conversation;
  const { program = "The agent", messages = [] } = agent ?? {};
  const own = useOutgoing().all.value.filter((message) => message.box === box);
  const sent = useRef(0);
  sent.current = Math.max(sent.current, own.at(-1)?.time ?? 0);
  const isUnread = read ? read.length === 0 && !older : fault !== undefined;
  const entries: ChatEntry[] | undefined =
    isUnread && lastWords ? [{ id: "last", kind: "answer", text: lastWords }] : read;
  const showTerminal = toTerminal && <Button onClick={toTerminal}>Show the terminal</Button>;

  function body(): VNode {
    if (own.length + messages.length > 0 || (entries && (entries.length > 0 || older || state === "working"))) {
      return (
        <Log
          placeName={placeName}
          entries={entries ?? []}
          older={older}
          state={state}
          sent={sent.current}
          onEnd={onEnd}
        >
          <MessageList messages={messages} box={box} isShown={(one) => isAmong(entries ?? [], one)} />
        </Log>
      );
    }
    if (state === "starting" || state === "ended") {
      return (
        <EmptyState title={state === "ended" ? `${program} is not running` : `Starting ${program}…`}>
          {state === "ended" && toTerminal && (
            <p>It has quit, or the shell has not started it yet. The terminal shows why.</p>
          )}
          {showTerminal}
        </EmptyState>
      );
    }
    if (!entries || !isAtRest(state) || fault) return <div class="log" />;
    return (
      <EmptyState title={unknown ? "No conversation is known yet" : "No messages yet"}>
        <p>Write to {program} below. Enter sends, and Shift+Enter starts a new line.</p>
      </EmptyState>
    );
  }

  return (
    <>
      <ReadFault fault={fault} retry={retry} />
      {body()}
    </>
  );
}

/** Returns the words of `ovvi open` for a path that a conversation links to. */
export function pathWords(path: string, anchor: string): string[] {
  return ["explorer", parseFileLine(`#${anchor}`) ? `${path}#${anchor}` : path];
}

/** Whether the conversation shows a message. An answered prompt with the same words is an earlier one. */
function isAmong(entries: readonly ChatEntry[], { state, text }: MessageView): boolean {
  const start = text.replace(/…$/, "").replace(/\s/g, "");
  const from = state === "delivered" ? -RECENT_ENTRIES : entries.findLastIndex(({ kind }) => kind !== "prompt") + 1;
  const isSame = (entry: ChatEntry): boolean =>
    entry.kind === "prompt" && !entry.rewound && (entry.text ?? "").replace(/\s/g, "").startsWith(start);
  return entries.slice(from).some(isSame);
}
