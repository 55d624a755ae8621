import type { Recipient } from "../../protocol/message.ts";
import type { SessionIndex } from "../../session/session-index.ts";
import { agentIdOf, agentKey, terminalAgentId, terminalOf } from "../identity.ts";
import type { Agents } from "../registry.ts";
import type { AgentView } from "../view.ts";

export interface RecipientContext {
  agents: Agents;
  sessionIndex: SessionIndex;
}

/** Names the conversation and the process that an agent is now. An agent that is still starting has neither. */
export async function recipientOf(agent: AgentView, { agents, sessionIndex }: RecipientContext): Promise<Recipient> {
  const target = agent.pane && sessionIndex.find(agent.pane);
  const to = { program: agent.program, folder: agent.folder, pane: target && terminalOf(target) };
  const record = agents.hooked(agent.id)?.record;
  if (record) return { ...to, session: record.session, process: record.process };
  if (!target || !agents.programIn(target)) return to;
  const [foreground, conversation] = await Promise.all([
    target.session.controls?.foreground(target.pane.id),
    agents.conversation(target),
  ]);
  const pid = foreground?.group;
  const [start] = pid ? await target.session.machine.process.starts({ pids: [pid] }) : [];
  return { ...to, conversation, process: pid ? { pid, start: start || undefined } : undefined };
}

/** Returns the id of the agent that a message is for. A sandbox's agent never has that id. */
export function recipientId(machine: string, { program, session, pane }: Recipient): string | undefined {
  if (session !== undefined) return agentIdOf(agentKey(machine, false, program, session));
  return pane && terminalAgentId(machine, pane, program);
}

/**
 * Compares the agent in a pane with a recipient that had no hooks, and so was known only by that pane. If another
 * process is in the foreground, the recipient is `away`: it has quit, or is only suspended.
 */
export async function compareWith(
  before: Recipient,
  agent: AgentView,
  { agents, sessionIndex }: RecipientContext,
): Promise<"same" | "away" | "cleared"> {
  const target = agent.pane && sessionIndex.find(agent.pane);
  if (!target) return "away";
  if (before.process && (await target.session.controls?.foreground(target.pane.id))?.group !== before.process.pid)
    return "away";
  // A hook names a transcript by its path, which ends in the id that was known before.
  const now = before.conversation && (await agents.conversation(target));
  return now && !now.includes(before.conversation ?? "") ? "cleared" : "same";
}
