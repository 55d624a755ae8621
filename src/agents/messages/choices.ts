import { fullName } from "../naming.ts";
import type { ReachableAgent } from "./views.ts";

const MAX_CHOICES = 30;

/** An agent that the person can choose to send something to. */
export interface Choice {
  id: string;
  name: string;
}

/** Leaves out the agents that cannot take a message. */
export function choicesOf(agents: readonly ReachableAgent[]): Choice[] {
  const reachable = agents.filter(({ channel, state }) => channel.kind !== "none" && state !== "ended");
  return reachable.slice(0, MAX_CHOICES).map((agent) => ({ id: agent.id, name: fullName(agent, reachable) }));
}
