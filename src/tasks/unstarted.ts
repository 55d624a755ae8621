import type { Agents } from "../agents/registry.ts";
import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import { MAX_CONVERSATIONS } from "../protocol/limits.ts";
import type { Target } from "../session/asker.ts";
import { runsOnlyShell } from "../session/program-name.ts";
import { type PaneRef, refOf, samePane } from "../session/ref.ts";
import { controlsOf } from "../session/session.ts";
import type { SessionIndex } from "../session/session-index.ts";

const LOOKUP_MS = 20_000;

/** A launch with a first prompt, which may never reach the agent. */
export interface PromptedLaunch {
  program: string;
  folder: string;
  /** When the launch script was first written, by the machine's own clock. */
  time: number;
  pin?: string;
  /** Writes the launch script again, and returns the line that runs it. */
  rewrite(): Promise<{ line: string }>;
}

interface Watched extends PromptedLaunch {
  at: PaneRef;
  isBusy?: boolean;
}

/**
 * Keeps a task listed if its shell never ran the launch line, or its agent quit at a first dialog. The person can then
 * start it again or archive it, and neither its prompt nor its worktree is left where nothing shows it.
 */
export class UnstartedTasks {
  private readonly watched = new Set<Watched>();

  constructor(
    private readonly context: { agents: Agents; sessionIndex: SessionIndex },
    signal: AbortSignal,
  ) {
    context.agents.changes.listen(() => {
      for (const launch of this.watched) if (!launch.isBusy) void this.look(launch);
    }, signal);
  }

  watch(target: Target, launch: PromptedLaunch): void {
    this.watched.add({ ...launch, at: refOf(target) });
  }

  async startAgain(agentId: string): Promise<void> {
    const { agents, sessionIndex } = this.context;
    const agent = agents.find(agentId);
    const launch = [...this.watched].find(({ at }) => agent?.pane && samePane(at, agent.pane));
    const target = launch && sessionIndex.find(launch.at);
    if (!launch || !target || launch.isBusy || !agent?.unstarted)
      throw new OvviError("bad_argument", "That task has been started, or its terminal has closed.");
    launch.isBusy = true;
    try {
      const controls = controlsOf(target.session);
      if (!runsOnlyShell(await controls.foreground(target.pane.id)))
        throw new OvviError("busy", "A program runs in its terminal. Quit that first.");
      const { line } = await launch.rewrite();
      this.relist(target, launch);
      await controls.type(target.pane.id, line);
      await agents.look(target);
    } finally {
      launch.isBusy = false;
    }
  }

  private async look(launch: Watched): Promise<void> {
    const { agents, sessionIndex } = this.context;
    const target = sessionIndex.find(launch.at);
    if (target && agents.hookedIn(target)?.record.firstPrompt) this.watched.delete(launch);
    // A chat can end a moment before its pane is seen to have no agent.
    const isUndecided = target
      ? agents.chats.of(target) || agents.programIn(target)
      : !sessionIndex.hasClosed(launch.at);
    if (isUndecided || !this.watched.has(launch)) return;
    launch.isBusy = true;
    const isUnread = target && !(await hasConversation(target.session.machine, launch).catch(() => true));
    const now = sessionIndex.find(launch.at);
    if (isUnread && now && !agents.programIn(now)) this.relist(now, launch, 0);
    else this.watched.delete(launch);
    launch.isBusy = false;
  }

  /** `since` is when the launch line was typed. */
  private relist(target: Target, { program, pin }: Watched, since?: number): void {
    this.context.agents.chats.begin(target, program, pin, { isHeld: true, since });
  }
}

/** The agent's own transcript tells whether it has read its prompt, also if it has no hooks and no window was open. */
async function hasConversation(machine: Machine, { program, folder, time }: Watched): Promise<boolean> {
  const query = { only: { program, id: "" }, limit: MAX_CONVERSATIONS };
  for await (const one of machine.conversations.list(query, AbortSignal.timeout(LOOKUP_MS)))
    if (one.folder === folder || one.time < time) return one.time >= time;
  return false;
}
