import type { Notification } from "../attention/notification.ts";
import { agentTitle, agentWork } from "../protocol/agent-name.ts";
import { brief } from "../protocol/text.ts";
import type { Agents } from "./registry.ts";
import type { AgentView } from "./view.ts";

/** A banner has one short line for its title, which must also say what has happened. */
const TITLE_LENGTH = 50;

/** An agent's name, as its title and all that follows it, such as `shop · feat/retries · claude on devbox`. */
interface Name {
  title: string;
  rest: string;
}

/** An agent that has the same name as one of `others` also says where it runs. */
export function nameOf(agent: AgentView, others: readonly AgentView[]): Name {
  const [title, work] = [shortTitle(agent), agentWork(agent)];
  const hasTwin = others.some(
    (other) =>
      other.id !== agent.id &&
      other.machine === agent.machine &&
      other.program === agent.program &&
      agentWork(other) === work &&
      shortTitle(other) === title,
  );
  const runner = hasTwin ? agent.source : `${agent.program} on ${agent.machineName}`;
  return { title, rest: [work, runner, agent.confined && "in a sandbox"].filter(Boolean).join(" · ") };
}

/** Returns the whole name in one line. The words that stand in for a missing title would only repeat the rest. */
export function fullName(agent: AgentView, others: readonly AgentView[]): string {
  const { title, rest } = nameOf(agent, others);
  return agent.title ? `${title} · ${rest}` : rest;
}

/**
 * Names the agent that a notification comes from, if it is known. With `news`, such as `needs you`, the title says that
 * of the agent. Without, the title stays as it is, and the whole name is in the sender's place.
 */
export async function withName(notification: Notification, agents: Agents, news?: string): Promise<Notification> {
  const { sender } = notification;
  const agent = await agents.named(sender.agentId);
  if (!agent) return notification;
  // With neither a title nor a repository, the name would add nothing to the title that the notification has.
  if (!news || !(agent.title ?? agent.repository))
    return { ...notification, sender: { ...sender, source: fullName(agent, agents.all()) } };
  const { title, rest } = nameOf(agent, agents.all());
  // Curly quotes would make every push's header need an encoding that only ntfy reads.
  const subject = agent.title ? `"${title}"` : title;
  return { ...notification, title: `${subject} ${news}`, sender: { ...sender, source: rest } };
}

function shortTitle(agent: AgentView): string {
  return brief(agentTitle(agent), TITLE_LENGTH);
}
