import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { MessageView, ReachableAgent } from "../../agents/messages/views.ts";
import type { ChatEntry } from "../../agents/model.ts";
import { isAtRest } from "../../protocol/agent-state.ts";
import type { PaneRef } from "../../session/ref.ts";
import { boxOf } from "../messages/box.ts";
import { Composer } from "../messages/composer.tsx";
import { MessageList } from "../messages/message-list.tsx";
import { useOutgoing } from "../state/parts.ts";
import { paneKey } from "../state/world.ts";
import { Button } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { useConversation } from "./conversation.ts";
import { ReadFault } from "./fault.tsx";
import { Log } from "./log.tsx";
import "./chat.css";

/** A message shows as delivered for a moment, in which the agent adds no more entries than this. */
const RECENT_ENTRIES = 60;

interface Props {
  of: { at: PaneRef } | { agent: string };
  machine: string;
  agent?: ReachableAgent;
  visible: boolean;
  toTerminal?(): void;
  /** Leads to what the agent asks, if the window can answer that. */
  toItems?(): void;
}

/** Shows an agent's conversation, the messages that are on their way into it, and a box for writing the next. */
export function AgentChat({ of, machine, agent, visible, toTerminal, toItems }: Props): VNode {
  const { entries, unknown, fault, retry, older, state: inPane } = useConversation(of, machine, visible);
  const [sent, setSent] = useState(0);
  const state = "at" in of ? inPane : agent?.paused ? "idle" : agent?.state;
  const { program = "The agent", messages = [] } = agent ?? {};
  const heading = boxOf(agent, "at" in of ? of.at : undefined);
  const hasMessages = useOutgoing().all.value.some(({ box }) => box === heading.key) || messages.length > 0;
  const showTerminal = toTerminal && <Button onClick={toTerminal}>Show the terminal</Button>;

  function body(): VNode {
    if (hasMessages || (entries && (entries.length > 0 || older || state === "working"))) {
      const placeName = `chat ${"at" in of ? paneKey(of.at) : of.agent}`;
      return (
        <Log placeName={placeName} entries={entries ?? []} older={older} state={state} sent={sent}>
          <MessageList messages={messages} box={heading.key} isShown={(one) => isAmong(entries ?? [], one)} />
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
      <EmptyState title={unknown && "agent" in of ? "No conversation is known yet" : "No messages yet"}>
        <p>Write to {program} below. Enter sends, and Shift+Enter starts a new line.</p>
      </EmptyState>
    );
  }

  return (
    <div class="card chat" data-takes-files data-state={state}>
      <ReadFault fault={fault} retry={retry} />
      {body()}
      <footer>
        {state === "needs_you" && (
          <div class="banner" role="status">
            <p>
              <b>{program} needs you.</b> {!toItems && "Answer it in the terminal."}
            </p>
            {(toItems ?? toTerminal) && (
              <Button primary onClick={toItems ?? toTerminal}>
                {toItems ? "See what it asks" : "Show the terminal"}
              </Button>
            )}
          </div>
        )}
        <Composer
          agent={agent}
          heading={heading}
          stops={state === "working" && agent?.paneId !== undefined}
          onSent={() => setSent((sent) => sent + 1)}
        />
      </footer>
    </div>
  );
}

/** Whether the conversation shows a message. An answered prompt with the same words is an earlier one. */
function isAmong(entries: readonly ChatEntry[], { state, text }: MessageView): boolean {
  const start = text.replace(/…$/, "").replace(/\s/g, "");
  const from = state === "delivered" ? -RECENT_ENTRIES : entries.findLastIndex(({ kind }) => kind !== "prompt") + 1;
  const isSame = (entry: ChatEntry): boolean =>
    entry.kind === "prompt" && (entry.text ?? "").replace(/\s/g, "").startsWith(start);
  return entries.slice(from).some(isSame);
}
