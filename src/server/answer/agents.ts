import type { ReachableAgent } from "../../agents/messages/views.ts";
import { waits } from "../../protocol/agent-state.ts";

/** An agent can go on, or be seen on another device, while the person writes their reply. */
const REPLY_MS = 10 * 60_000;

/** What one connection of the scope `answer` knows of the agents. */
export class ShownAgents {
  /** When each agent was last news to this connection. It is infinite while the agent still is. */
  private readonly newsUntil = new Map<string, number>();

  /** Returns each agent that is news, or that has a reply from such a device on its way. It has no pane or prompt. */
  among(agents: readonly ReachableAgent[]): ReachableAgent[] {
    const now = Date.now();
    for (const [id, until] of this.newsUntil) {
      if (now - until > REPLY_MS) this.newsUntil.delete(id);
      else this.newsUntil.set(id, Math.min(until, now));
    }
    for (const { id } of agents.filter(waits)) this.newsUntil.set(id, Number.POSITIVE_INFINITY);
    return agents.flatMap(({ pane: _pane, paneId: _paneId, seat: _seat, ...agent }) => {
      const messages = agent.messages.filter(({ limited }) => limited);
      if (waits(agent)) return { ...agent, messages };
      return messages.length > 0 ? { ...agent, messages, text: "" } : [];
    });
  }

  takesReply(agent: ReachableAgent): boolean {
    const isOpen = agent.messages.some(({ limited, state }) => limited && state !== "delivered");
    return waits(agent) || isOpen || Date.now() - (this.newsUntil.get(agent.id) ?? 0) < REPLY_MS;
  }
}
