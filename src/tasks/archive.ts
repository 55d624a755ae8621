import type { Keyboards } from "../agents/keyboards.ts";
import { runsLaunchScript, wasLaunched } from "../agents/launch-script.ts";
import { recipientOf } from "../agents/messages/recipient.ts";
import type { Agents } from "../agents/registry.ts";
import { loadAgent } from "../agents/table.ts";
import type { PendingItems } from "../attention/pending-items.ts";
import { parseLabel } from "../cards/label.ts";
import { agentTitle } from "../protocol/agent-name.ts";
import { isAtRest } from "../protocol/agent-state.ts";
import { OvviError } from "../protocol/errors.ts";
import { isWithin } from "../protocol/paths.ts";
import { brief } from "../protocol/text.ts";
import type { AgentCards } from "../review/agent-cards.ts";
import type { Target } from "../session/asker.ts";
import { programName, runsOnlyShell } from "../session/program-name.ts";
import { type PaneRef, refOf, samePane } from "../session/ref.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { Drafts } from "../store/drafts.ts";
import { endProcess } from "./end-process.ts";
import type { Tasks } from "./tasks.ts";
import { planRemoval, type Removal, removeWorktree } from "./worktree-removal.ts";

const MAX_DRAFTS = 1000;

interface ArchiveContext {
  agents: Agents;
  agentCards: AgentCards;
  drafts: Drafts;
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
  const sessions = context.tasks.sessionsOf(finishing.machine);
  const [removal] = await Promise.all([planRemoval(sessions.machine, finishing.folder), sessions.survey()]);
  if (!removal || removal.obstacle) return removal;
  return { ...removal, obstacle: await whyInUse(context, finishing, removal.root) };
}

/** Says what, beside the agent that is leaving, would lose its folder. */
async function whyInUse(
  context: ArchiveContext,
  { machine, agent }: Finishing,
  root: string,
): Promise<string | undefined> {
  const { agents, drafts, sessionIndex } = context;
  const leaving = agents.find(agent);
  const isInside = (path = ""): boolean => isWithin(path, root);
  const others = agents.all().filter((one) => one.machine === machine && one !== leaving && one.state !== "ended");
  const other = others.find(({ folder }) => isInside(folder));
  if (other) return `another agent works in it: ${agentTitle(other)}`;
  const edited = drafts.latest(MAX_DRAFTS).find((draft) => draft.machine === machine && isInside(draft.path));
  if (edited) return `you have unsaved edits to ${edited.path?.slice(root.length + 1)}`;
  for (const target of sessionIndex.panes()) {
    const { session, pane } = target;
    const isLeavings = leaving?.pane && samePane(leaving.pane, refOf(target));
    if (session.machine.id !== machine || !isInside(pane.cwd) || parseLabel(pane.label) || isLeavings) continue;
    const foreground = await session.controls?.foreground(pane.id).catch(() => undefined);
    if (foreground && !runsOnlyShell(foreground))
      return `${brief(programName(foreground.processes[0]?.argv[0] ?? ""), 40)} runs in it, in the terminal ${pane.id}`;
  }
  return undefined;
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
  const other = agents
    .all()
    .find((one) => one !== agent && one.run !== undefined && one.run === agent.run && !isAtRest(one.state));
  if (other)
    throw new OvviError("busy", `Its program also runs ${JSON.stringify(agentTitle(other))}, which has not finished.`);
  const target = agent.pane && agent.paneId ? sessionIndex.find(agent.pane) : undefined;
  const [cards, { process }] = [agentCards.onlyOf(agent), await recipientOf(agent, context)];
  if (!process && !target) throw new OvviError("failed", "The agent's terminal is out of reach.");
  const foreground = await target?.session.controls?.foreground(target.pane.id);
  if (!process && foreground && !runsLaunchScript(foreground) && !runsOnlyShell(foreground))
    throw new OvviError("busy", "Another program runs in its terminal. Quit that first.");
  // Codex's daemon would go on with the turn after its terminal has gone.
  if (target && agent.state === "working") await keyboards.stopTurn(target, agent.id).catch(() => {});
  if (process)
    await endProcess(machine, process, { isGroup: !record, reset: (await loadAgent(agent.program))?.terminalReset });
  for (const item of agent.items.filter((item) => pending.isOpen(item))) pending.answer(item, null);
  if (target) await closeIfOurs(target, process ? foreground?.group : "unstarted");
  return agentCards.closeAll(cards);
}

/** A pane that the person made keeps its shell. Only ovvi's own panes list an agent that has no process. */
async function closeIfOurs({ session, pane }: Target, group: number | "unstarted" | undefined): Promise<void> {
  const isOurs = group === "unstarted" || (group !== undefined && (await wasLaunched(session.machine, group)));
  // The pane closes by itself if the agent was its only program.
  if (isOurs) await session.close(pane.id).catch(() => {});
}

/** Closes the pane of an agent that has quit by itself, if ovvi made it and nothing but its shell runs there. */
export async function closeLeftPane({ sessionIndex }: ArchiveContext, at: PaneRef): Promise<void> {
  const target = sessionIndex.find(at);
  const foreground = await target?.session.controls?.foreground(at.pane);
  if (target && foreground?.processes.length === 1 && runsOnlyShell(foreground))
    await closeIfOurs(target, foreground.group);
}
