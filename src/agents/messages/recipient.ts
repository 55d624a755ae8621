import { OvviError } from "../../protocol/errors.ts";
import type { Recipient } from "../../protocol/message.ts";
import type { Target } from "../../session/asker.ts";
import { programName, runsOnlyShell } from "../../session/program-name.ts";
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
  const [process, conversation] = await Promise.all([foregroundOf(target, agent), agents.conversation(target)]);
  return { ...to, conversation, process };
}

/** Names whichever conversation the agent's process is in next. */
export async function successorOf(agent: AgentView, { sessionIndex }: RecipientContext): Promise<Recipient> {
  const target = agent.pane && sessionIndex.find(agent.pane);
  const to = { program: agent.program, folder: agent.folder, pane: target && terminalOf(target) };
  return { ...to, process: target && (await foregroundOf(target, agent)) };
}

/** What is known of a pane can be old, and a message must never be addressed to the shell that its agent has left. */
async function foregroundOf({ session, pane }: Target, { program, state }: AgentView): Promise<Recipient["process"]> {
  const { group: pid, processes = [] } = (await session.controls?.foreground(pane.id)) ?? {};
  const isNamed = processes.some(({ argv }) => argv.some((word) => programName(word) === program));
  if (!isNamed && state === "starting") return undefined;
  // herdr can go on naming an agent for a moment after it has gone.
  const isShell = runsOnlyShell({ processes });
  if (!pid || (!isNamed && (isShell || (await session.readPane(pane.id))?.agent !== program)))
    throw new OvviError("failed", "The agent has quit or is suspended, so nothing was sent.");
  const [start] = await session.machine.process.starts({ pids: [pid] });
  return { pid, start: start || undefined };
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
