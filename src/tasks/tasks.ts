import { posix } from "node:path";
import { paneAgentId } from "../agents/identity.ts";
import { type LaunchScript, withdrawLaunch, writeLaunchScript } from "../agents/launch-script.ts";
import type { Messages } from "../agents/messages/messages.ts";
import type { Agents } from "../agents/registry.ts";
import { Semaphore } from "../async/semaphore.ts";
import type { Config } from "../config/schema.ts";
import type { Machine } from "../machine/machine.ts";
import { codeOf, OvviError } from "../protocol/errors.ts";
import type { Target } from "../session/asker.ts";
import { controlsOf } from "../session/session.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { Sessions } from "../session/sessions.ts";
import type { EndedConversations } from "./ended.ts";
import { planTask, type TaskPlan, type TaskRequest } from "./plan.ts";
import { type Project, readProject } from "./project.ts";
import { addShell, addTab } from "./shells.ts";
import type { UnstartedTasks } from "./unstarted.ts";
import { makeWorktree } from "./worktree.ts";

const REMEMBERED_STARTS = 100;

interface TasksContext {
  agents: Agents;
  messages: Messages;
  sessionIndex: SessionIndex;
  ended: EndedConversations;
  unstarted: UnstartedTasks;
  config(): Config;
}

interface StartOptions {
  /** The starter chooses the id, and a repeat of it starts nothing more. */
  id: string;
  /** Runs once the task has been checked, before anything is made. It throws to refuse the task. */
  allow?(plan: TaskPlan): Promise<void>;
  /** Opens the shell. The default is a new tab, in herdr or tmux. */
  addPane?(cwd: string): Promise<Target>;
  /** Throws when the task is no longer wanted. */
  checkWanted?(): void;
}

export interface Started {
  target: Target;
  /** The folder that the agent runs in. */
  folder: string;
  project: Project;
}

/** Starts the person's own agents and shells in their own multiplexer, where they outlive the listener and the link. */
export class Tasks {
  private readonly starts = new Map<string, Promise<Started | undefined>>();
  private readonly turns = new Map<string, Semaphore>();

  constructor(private readonly context: TasksContext) {}

  /** Returns undefined if this id had started its agent before, in a call whose outcome did not get back. */
  start(machine: string, request: TaskRequest, options: StartOptions): Promise<Started | undefined> {
    const key = `${machine} ${options.id}`;
    const known = this.starts.get(key);
    if (known) return known;
    const starting = this.startOnce(this.sessionsOf(machine), request, options);
    this.starts.set(key, starting);
    starting.catch(() => this.starts.delete(key));
    if (this.starts.size > REMEMBERED_STARTS) this.starts.delete(this.starts.keys().next().value ?? "");
    return starting;
  }

  async openShell(agentId: string): Promise<Target> {
    const agent = this.context.agents.find(agentId);
    if (!agent) throw new OvviError("bad_argument", "That agent has quit.");
    const sessions = this.sessionsOf(agent.machine);
    const { folder } = await readProject(sessions.machine, agent.folder);
    const own = agent.pane && agent.paneId ? this.context.sessionIndex.find(agent.pane) : undefined;
    return own ? addTab(own, folder) : this.inTurn(agent.machine, "panes", () => addShell(sessions, folder, [folder]));
  }

  sessionsOf(machine: string): Sessions {
    const sessions = this.context.sessionIndex.sessionsOf(machine);
    if (sessions) return sessions;
    throw new OvviError("failed", "that machine is not connected");
  }

  /** Runs the jobs of one subject one at a time: git cannot add two worktrees at once, nor two panes make one space. */
  inTurn<Result>(machine: string, subject: string, job: () => Promise<Result>): Promise<Result> {
    const key = `${machine} ${subject}`;
    const turns = this.turns.get(key) ?? new Semaphore(1);
    this.turns.set(key, turns);
    return turns.run(job);
  }

  private async startOnce(
    sessions: Sessions,
    request: TaskRequest,
    options: StartOptions,
  ): Promise<Started | undefined> {
    const { machine } = sessions;
    try {
      const planning = planTask(machine, request, this.context);
      // A task that has started is refused a second time, as its branch exists, and that is not the news.
      planning.catch(() => {});
      if (!(await withdrawLaunch(machine, options.id))) return undefined;
      const plan = await planning;
      await options.allow?.(plan);
      const { resume } = plan;
      if (!resume) return await this.launch(sessions, plan, options);
      // A second Resume must find the agent that the first has started.
      return await this.inTurn(machine.id, "resuming", async () => {
        await this.context.ended.toResume(machine, resume.program, resume.id);
        return this.launch(sessions, plan, options);
      });
    } catch (error) {
      throw codeOf(error) === "closed" ? linkCut(machine, "nothing was started") : error;
    }
  }

  private async launch(sessions: Sessions, plan: TaskPlan, options: StartOptions): Promise<Started> {
    const [{ machine }, { project, worktree: wanted }, { id }] = [sessions, plan, options];
    const worktree =
      wanted &&
      project.repository &&
      (await this.inTurn(machine.id, project.repository.main, () =>
        makeWorktree(machine, project.repository.root, wanted, id),
      ));
    let started: Started | undefined;
    try {
      const { script, pin, message } = await prepareLaunch(machine, plan, worktree?.folder);
      const [{ folder }, program] = [script, plan.agent.name];
      const rewrite = (): ReturnType<typeof writeLaunchScript> => writeLaunchScript(machine, id, program, script);
      const { line, time } = await rewrite();
      const folders = project.repository?.worktrees.map(({ folder }) => folder) ?? [folder];
      options.checkWanted?.();
      const target = await (options.addPane?.(folder) ??
        this.inTurn(machine.id, "panes", () => addShell(sessions, folder, folders)));
      started = { target, folder, project };
      this.context.agents.chats.begin(target, program, pin, { isHeld: Boolean(plan.prompt) && !plan.resume });
      if (plan.resume) this.context.ended.noteResumed(target, plan.resume.id);
      else if (plan.prompt) this.context.unstarted.watch(target, { program, folder, time, pin, rewrite });
      if (message) await this.context.messages.send({ id, agent: paneAgentId(target, program), text: message });
      await controlsOf(target.session).type(target.pane.id, line);
    } catch (error) {
      const isWithdrawn = await withdrawLaunch(machine, id).catch(() => undefined);
      // The line may have been typed, although its call has failed.
      if (isWithdrawn !== false || !started) {
        if (isWithdrawn) await started?.target.session.close(started.target.pane.id).catch(() => {});
        await worktree?.settle(false);
        if (isWithdrawn !== undefined) throw error;
        throw linkCut(
          machine,
          started ? `it is not known whether ${plan.agent.name} has started` : "nothing was started",
        );
      }
    }
    await worktree?.settle(true);
    return started;
  }
}

/** Works out how to start the agent, in the worktree whose top is `top` if there is one. */
async function prepareLaunch(
  machine: Machine,
  { agent, program, project, prompt, resume, setup: command }: TaskPlan,
  top: string | undefined,
): Promise<{ script: LaunchScript; pin?: string; message?: string }> {
  const { root = "", main = "" } = project.repository ?? {};
  // A task that was begun in a subfolder starts in the worktree's copy of it, if the branch has one.
  const copy = top && posix.join(top, posix.relative(root, project.folder));
  const folder = copy && (await machine.files.stat({ path: copy }))?.kind === "folder" ? copy : (top ?? project.folder);
  const { args, env, pin, sendsLater } = await agent.launch(machine, { cwd: folder, prompt, resume });
  const setup = command && top ? { command, folder: top, project: main } : undefined;
  return { script: { folder, argv: [program, ...args], env, setup }, pin, message: sendsLater ? prompt : undefined };
}

function linkCut({ name }: Machine, outcome: string): OvviError {
  return new OvviError("failed", `the link to ${name} was cut, so ${outcome}`);
}
