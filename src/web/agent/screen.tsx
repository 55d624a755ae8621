import type { VNode } from "preact";
import { stateForPrompts } from "../../protocol/agent-state.ts";
import { boxOf } from "../messages/box.ts";
import { MessageList } from "../messages/message-list.tsx";
import { useReview } from "../review/state.ts";
import { NotConnected } from "../shell/outage.tsx";
import { useAgentScreen, useHome, useRouter, useScreen, useWorld } from "../state/parts.ts";
import type { Row } from "../state/rows.ts";
import { Button } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { useModule } from "../ui/use-module.ts";
import { AgentFoot } from "./foot.tsx";

/** Draws the part of an agent's screen that is no pane: its conversation, or the reason that there is nothing. */
export function AgentBody(): VNode | null {
  const agentScreen = useAgentScreen();
  const home = useHome();
  const world = useWorld();
  const router = useRouter();
  const row = agentScreen.row.value;
  const chat = useModule(row !== undefined, () => import("../chat/agent-conversation.tsx"));
  const toTerminal = useToTerminal();
  if (!row?.agent) {
    return (
      <EmptyState title="This agent is not running">
        <p>
          It has quit or begun another conversation
          {world.gaps.value.length > 0 && ", or it is on a machine that this window cannot see now"}.
        </p>
        <Button onClick={() => home.show()}>Go to Home</Button>
        <Button onClick={() => router.go({ name: "ended" })}>Look under Ended</Button>
      </EmptyState>
    );
  }
  if (agentScreen.showsConversation.value)
    return chat ? <chat.AgentConversation key={row.key} row={row} agent={row.agent} toTerminal={toTerminal} /> : null;
  if (agentScreen.placed.value) return null;
  const [machine, fault] = [world.machine(row.machine), agentScreen.changes.fault.value];
  if (machine && machine.state !== "connected") return <NotConnected machine={machine} />;
  if (!fault) return null;
  return (
    <EmptyState title="The changes cannot be shown">
      <p class="cause">{fault}</p>
      <Button onClick={() => agentScreen.changes.retry()}>Try again</Button>
    </EmptyState>
  );
}

export function AgentScreenFoot({ row }: { row: Row }): VNode {
  const { showsConversation, placed, own } = useAgentScreen();
  const { agent } = row;
  const heading = boxOf(agent);
  const under = showsConversation.value
    ? "conversation"
    : own.value && placed.value === own.value
      ? "terminal"
      : "card";
  const state = agent && stateForPrompts(agent);
  const comments = useReview(placed.value?.pane.scope ?? "", false).unsent.value.length;
  return (
    <AgentFoot row={row} heading={heading} state={state} under={under} comments={comments} toTerminal={useToTerminal()}>
      {under !== "conversation" && (
        <MessageList messages={agent?.messages ?? []} box={heading.key} isShown={() => false} />
      )}
    </AgentFoot>
  );
}

function useToTerminal(): (() => void) | undefined {
  const agentScreen = useAgentScreen();
  const screen = useScreen();
  const [row, own] = [agentScreen.row.value, agentScreen.own.value];
  if (!row || !own) return undefined;
  return () => {
    agentScreen.choose(row, "terminal");
    screen.focus(own.at, false);
  };
}
