import type { PendingItem } from "../attention/kinds/table.ts";
import { type Waiting, waitingItem } from "../attention/waiting.ts";
import type { AgentRecord } from "../store/agents.ts";
import { agentHeadline, agentNotification } from "./announce.ts";

/** Lists all that waits for the person. An agent with an open permission is listed only as that item. */
export function allWaiting(items: readonly PendingItem[], agents: readonly AgentRecord[]): Waiting[] {
  const needy = agents.filter(({ state }) => state === "needs_you");
  const byAgent = new Map(needy.map((agent) => [agent.key, waitingAgent(agent)]));
  const alone = new Set(byAgent.values());
  const ofItems = items.map((item) => {
    const agent = item.kind === "permission" ? byAgent.get(item.payload.agent) : undefined;
    if (agent) alone.delete(agent);
    return { ...waitingItem(item), covers: agent?.key, attendedAt: agent?.attendedAt };
  });
  return [...ofItems, ...alone];
}

function waitingAgent(agent: AgentRecord): Waiting {
  const { key, since, told } = agent;
  return {
    key: `${key} ${since}`,
    notification: agentNotification(agent, agentHeadline(agent) ?? ""),
    attendedAt: told ? undefined : since,
  };
}
