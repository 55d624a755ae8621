import type { AgentView } from "../../agents/view.ts";
import { agentTitle, agentWork } from "../../protocol/agent-name.ts";
import type { PaneRef } from "../../session/ref.ts";
import type { DraftHeading } from "../../store/drafts.ts";
import { paneKey } from "../state/world.ts";

/** Names the draft of an agent's box. It belongs to the pane or the seat, so that it outlasts a `/clear`. */
export function boxOf(agent: AgentView | undefined, at?: PaneRef): DraftHeading {
  const pane = at ?? (agent?.seat ? agent.pane : undefined);
  const title = `Message for ${agent ? `${agentTitle(agent)} · ${agentWork(agent)}` : "an agent"}`;
  return { key: `prompt ${pane ? paneKey(pane) : (agent?.seat ?? agent?.id)}`, title };
}
