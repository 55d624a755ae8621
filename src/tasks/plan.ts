import type { Agent } from "../agents/agent.ts";
import { loadAgent } from "../agents/table.ts";
import type { Config } from "../config/schema.ts";
import type { Conversation } from "../machine/conversations.ts";
import type { Machine } from "../machine/machine.ts";
import { AGENT_NAMES } from "../protocol/agents.ts";
import { OvviError } from "../protocol/errors.ts";
import { uploadsFolder } from "../protocol/paths.ts";
import { shorten } from "../protocol/text.ts";
import { branchFromPrompt } from "../text/branch-name.ts";
import type { EndedConversations } from "./ended.ts";
import { type Project, readProject, setupCommand } from "./project.ts";
import { planWorktree, type WorktreePlan } from "./worktree-plan.ts";

/** Linux passes no argument of 128 KiB or more to a program. */
const MAX_PROMPT_BYTES = 125 * 1024;
const UPLOAD = new RegExp(`${uploadsFolder("").replace(".", "\\.")}/[0-9a-f]{8}(?=/)`, "g");

export interface TaskRequest {
  program: string;
  /** A resumed conversation has its own folder, unless this names another. */
  folder?: string;
  prompt?: string;
  /** With no `branch`, the prompt names it. */
  worktree?: { branch?: string; from?: string };
  /** A conversation's id, or a unique start of one. */
  resume?: string;
}

/** A task that has been checked, and for which nothing has been made yet. */
export interface TaskPlan {
  agent: Agent;
  /** The path of the agent's program. */
  program: string;
  project: Project;
  prompt?: string;
  worktree?: WorktreePlan;
  setup?: string;
  resume?: Conversation;
}

export async function planTask(
  machine: Machine,
  request: TaskRequest,
  { ended, config }: { ended: EndedConversations; config(): Config },
): Promise<TaskPlan> {
  const agent = await loadAgent(request.program);
  if (!agent) {
    const name = JSON.stringify(shorten(request.program, 80));
    throw new OvviError("bad_argument", `${name} is not one of ${AGENT_NAMES.join(", ")}`);
  }
  const prompt = checkedPrompt(request.prompt);
  const resume = request.resume === undefined ? undefined : await ended.toResume(machine, agent.name, request.resume);
  if (resume?.folderGone && request.folder === undefined)
    throw new OvviError(
      "bad_argument",
      `that conversation's folder, ${resume.folder}, is gone; name another with --in`,
    );
  const [program, project] = await Promise.all([
    machine.process.which({ program: agent.name }),
    readProject(machine, request.folder ?? resume?.folder ?? ""),
    checkAttachments(machine, prompt),
  ]);
  if (!program) throw new OvviError("failed", `${agent.name} is not installed on ${machine.name}`);
  const plan = { agent, program, project, prompt, resume };
  if (!request.worktree) return plan;
  if (!project.repository) throw new OvviError("bad_argument", `${project.why}, so it can have no worktree`);
  const nameFromPrompt = branchFromPrompt(prompt ?? resume?.title ?? "");
  const [worktree, setup] = await Promise.all([
    planWorktree(machine, project, { ...request.worktree, nameFromPrompt, resumedFrom: resume?.folder }),
    setupCommand(machine, project.repository, config().project),
  ]);
  return { ...plan, worktree, setup };
}

function checkedPrompt(prompt: string | undefined): string | undefined {
  if (!prompt?.trim()) return undefined;
  if (prompt.includes("\0")) throw new OvviError("bad_argument", "a prompt cannot hold a NUL character");
  if (Buffer.byteLength(prompt) <= MAX_PROMPT_BYTES) return prompt;
  throw new OvviError("bad_argument", "a first prompt has at most 125 KiB; attach the rest as a file");
}

/** The person may have attached a file, and then chosen a project on another machine. */
async function checkAttachments(machine: Machine, prompt = ""): Promise<void> {
  const folders = [...new Set(prompt.match(UPLOAD))].slice(0, 100);
  const found = await Promise.all(folders.map((folder) => machine.files.stat({ path: `~${folder}` })));
  const missing = folders.find((_, at) => !found[at]);
  if (missing)
    throw new OvviError(
      "bad_argument",
      `the file in ~${missing} is not on ${machine.name}; remove its path from the prompt, and attach it again`,
    );
}

/** Says all that the task will run, for the person who is asked to allow it. The prompt is last, since it can be any text. */
export function describePlan({ agent, project, prompt, worktree, setup, resume }: TaskPlan): string {
  const what = resume
    ? `Resume ${agent.name}'s conversation ${JSON.stringify(resume.title ?? resume.id)}`
    : `Start ${agent.name}`;
  const where = worktree ? `a new worktree of ${project.folder}, on the branch ${worktree.branch}` : project.folder;
  const lines = [`${what} in ${where}.`, setup && `First run: ${setup}`, prompt && `Its prompt:\n${prompt}`];
  return lines.filter(Boolean).join("\n");
}
