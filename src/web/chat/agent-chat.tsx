import type { ComponentChildren, VNode } from "preact";
import type { AgentView } from "../../agents/view.ts";
import { useBrowserState } from "../state/parts.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { useConversation } from "./conversation.ts";
import { ReadFault } from "./fault.tsx";
import { Log } from "./log.tsx";

/** Shows, read-only, the conversation that an agent's hooks have named. The children are buttons for the footer. */
export function AgentChat({ agent, children }: { agent: AgentView; children: ComponentChildren }): VNode {
  const browserState = useBrowserState();
  const { id: key, machine, program, state } = agent;
  const { entries, fault, retry, older } = useConversation({ agent: key }, machine, browserState.visible.value);

  function body(): VNode {
    if (!entries) return <div class="log" />;
    if (entries.length === 0 && !older) return <EmptyState title="No messages yet" />;
    return <Log placeName={`chat ${key}`} entries={entries} older={older} state={state} sent={0} />;
  }

  return (
    <div class="card chat" data-state={state}>
      <ReadFault fault={fault} retry={retry} />
      {body()}
      <footer>
        <div class="banner read-only">
          <p>You can read this conversation here. To send {program} a prompt, type it in its terminal.</p>
          {children}
        </div>
      </footer>
    </div>
  );
}
