import type { Keyboards } from "../agents/keyboards.ts";
import { wasLaunched } from "../agents/launch-script.ts";
import { recipientOf } from "../agents/messages/recipient.ts";
import type { Agents } from "../agents/registry.ts";
import type { AgentView } from "../agents/view.ts";
import { pause } from "../async/abort.ts";
import type { PendingItems } from "../attention/pending-items.ts";
import type { Machine } from "../machine/machine.ts";
import { runOn } from "../machine/run.ts";
import { agentTitle } from "../protocol/agent-name.ts";
import { OvviError } from "../protocol/errors.ts";
import type { AgentCards } from "../review/agent-cards.ts";
import type { Target } from "../session/asker.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { Tasks } from "./tasks.ts";
import { planRemoval, type Removal, removeWorktree } from "./worktree-removal.ts";

/** How long an agent has to save its conversation and quit, before it is killed. */
const QUIT_MS = 5000;
const LOOK_MS = 50;

interface ArchiveContext {
  agents: Agents;
  agentCards: AgentCards;
  keyboards: Keyboards;
  pending: PendingItems;
  sessionIndex: SessionIndex;
  tasks: Tasks;
}

/** A folder, and the agent that is about to leave it, if one still runs there. */
export interface Finishing {
  machine: string;
  folder: string;
  agent?: string;
}

/** Says what would become of the folder's worktree, or returns undefined if ovvi did not make one. */
export async function previewRemoval(context: ArchiveContext, finishing: Finishing): Promise<Removal | undefined> {
  const { agents, tasks } = context;
  const sessions = tasks.sessionsOf(finishing.machine);
  const [removal] = await Promise.all([planRemoval(sessions.machine, finishing.folder), sessions.survey()]);
  if (!removal || removal.obstacle) return removal;
  const leaving = agents.find(finishing.agent)?.id;
  const isInside = ({ id, machine, folder, state }: AgentView): boolean =>
    machine === finishing.machine && `${folder}/`.startsWith(`${removal.root}/`) && state !== "ended" && id !== leaving;
  const other = agents.all().find(isInside);
  return other ? { ...removal, obstacle: `another agent works in it: ${agentTitle(other)}` } : removal;
}

/** Removes the worktree only if that does what the preview with this digest said. Returns whether its branch has gone too. */
export function removeAsPreviewed(context: ArchiveContext, finishing: Finishing, digest: string): Promise<boolean> {
  const { tasks } = context;
  // Each of two branches can have all the other's commits.
  return tasks.inTurn(finishing.machine, "removing", async () => {
    const removal = await previewRemoval(context, finishing);
    if (removal?.digest !== digest || removal.obstacle)
      throw new OvviError(
        "failed",
        `The worktree stays, because ${removal?.obstacle ?? "it has changed since you looked"}.`,
      );
    return removeWorktree(tasks.sessionsOf(finishing.machine).machine, removal);
  });
}

/** Ends the agent's program and closes its cards. Returns how many cards stay, because they hold unsent work. */
export async function archiveAgent(context: ArchiveContext, id: string, run: string | undefined): Promise<number> {
  const { agents, agentCards, keyboards, pending, sessionIndex, tasks } = context;
  const agent = agents.find(id);
  if (!agent || (run && agent.run !== run)) throw new OvviError("bad_argument", "That agent has quit.");
  const { machine } = tasks.sessionsOf(agent.machine);
  const record = agents.hooked(agent.id)?.record;
  // A sandbox can name any process as its own, and one process can run many agents that have no terminal.
  if (agent.confined || record?.headless || (record && !record.process)) {
    const why = agent.confined ? "runs in a sandbox" : "has no terminal of its own";
    throw new OvviError("failed", `ovvi cannot end this agent, because it ${why}. End it where it was started.`);
  }
  const target = agent.pane && agent.paneId ? sessionIndex.find(agent.pane) : undefined;
  const [cards, { process }] = [agentCards.onlyOf(agent), await recipientOf(agent, context)];
  if (!process && !target) throw new OvviError("failed", "The agent's terminal is out of reach.");
  const group = (await target?.session.controls?.foreground(target.pane.id))?.group;
  // Codex's daemon would go on with the turn after its terminal has gone.
  if (target && agent.state === "working") await keyboards.stopTurn(target, agent.id).catch(() => {});
  if (process) await endProcess(machine, process, record === undefined);
  for (const item of agent.items.filter((item) => pending.isOpen(item))) pending.answer(item, null);
  if (target) await closeIfOurs(target, process ? group : "unstarted");
  return agentCards.closeAll(cards);
}

/** An agent with no hooks is known only as the group in its terminal's foreground. */
async function endProcess(
  machine: Machine,
  { pid, start }: { pid: number; start?: string },
  isGroup: boolean,
): Promise<void> {
  async function runs(): Promise<boolean> {
    const [now] = await machine.process.starts({ pids: [pid] });
    return typeof now === "string" && (!start || !now || now === start);
  }
  for (const signal of ["TERM", "KILL"]) {
    if (!(await runs())) return;
    // A suspended program takes a signal only once it continues.
    const argv = ["/bin/sh", "-c", 'kill -s "$0" -- "$1"; kill -s CONT -- "$1"', signal, `${isGroup ? "-" : ""}${pid}`];
    await runOn(machine, { argv, limit: 4096 }, AbortSignal.timeout(QUIT_MS));
    for (const end = Date.now() + QUIT_MS; Date.now() < end && (await runs()); ) await pause(LOOK_MS);
  }
  if (await runs()) throw new OvviError("failed", "The agent's process did not end.");
}

/** A pane that the person made keeps its shell. Only ovvi's own panes list an agent that has no process. */
async function closeIfOurs({ session, pane }: Target, group: number | "unstarted" | undefined): Promise<void> {
  const isOurs = group === "unstarted" || (group !== undefined && (await wasLaunched(session.machine, group)));
  // The pane closes by itself if the agent was its only program.
  if (isOurs) await session.close(pane.id).catch(() => {});
}
