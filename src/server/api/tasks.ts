import * as v from "valibot";
import { paneSeat } from "../../agents/seats.ts";
import { shortName } from "../../cards/git/refs.ts";
import { type Conversation, ConversationQuery } from "../../machine/conversations.ts";
import { RequestId } from "../../machine/slot.ts";
import { AGENT_NAMES } from "../../protocol/agents.ts";
import { type Api, call, NoParams, NoResult, stream, typeOnly } from "../../rpc/contract.ts";
import { type PaneRef, refOf } from "../../session/ref.ts";
import { At, Name } from "../../session/ref-schemas.ts";
import { archiveAgent, closeLeftPane, previewRemoval, removeAsPreviewed } from "../../tasks/archive.ts";
import type { PastConversation } from "../../tasks/ended.ts";
import { readProject, recentBranches, setupCommand } from "../../tasks/project.ts";
import { type Choice, QuickReplies } from "../../tasks/remembered.ts";
import type { Removal } from "../../tasks/worktree-removal.ts";
import type { ServerContext } from "../context.ts";

const text = v.optional(v.string());
const InFolder = v.object({ machine: Name, folder: v.string() });
const Finishing = v.object({ ...InFolder.entries, agent: v.optional(Name) });

/** A folder, as the form for a new task shows it. */
export interface ProjectView {
  /** Why it can have no worktree. */
  why?: string;
  defaultBranch?: string;
  branches: string[];
  /** The command that runs first in a new worktree. */
  setup?: string;
}

export const tasksContract = {
  tasks: {
    choices: call(NoParams, typeOnly<Choice[]>()),
    installed: call(v.object({ machine: Name }), typeOnly<string[]>()),
    project: call(InFolder, typeOnly<ProjectView>()),
    /** Returns the agent's seat, or null if this `id` had started its agent before. A repeat starts nothing more. */
    start: call(
      v.object({
        ...InFolder.entries,
        id: RequestId,
        program: Name,
        prompt: text,
        worktree: v.optional(v.object({ branch: text, from: text })),
        resume: text,
      }),
      typeOnly<string | null>(),
    ),
    /** Types the launch line again for a task that is `unstarted`. */
    startAgain: call(v.object({ agent: Name }), NoResult),
    shell: call(v.object({ agent: Name }), typeOnly<PaneRef>()),
    /** `run` is the process that the person saw. Returns how many of the agent's cards stay. */
    archive: call(v.object({ agent: Name, run: v.optional(Name) }), typeOnly<number>()),
    closeLeftPane: call(v.object({ at: At }), NoResult),
    removal: call(Finishing, typeOnly<Removal | null>()),
    /** Returns whether the worktree's branch has gone too. */
    remove: call(v.object({ ...Finishing.entries, digest: Name }), typeOnly<boolean>()),
    setQuickReplies: call(v.object({ replies: QuickReplies }), NoResult),
  },
  ended: {
    list: stream(
      v.object({ machine: Name, running: v.optional(v.boolean()), ...v.omit(ConversationQuery, ["only"]).entries }),
      typeOnly<Conversation>(),
    ),
    find: call(v.object({ machine: Name, program: Name, id: Name }), typeOnly<PastConversation>()),
  },
};

export function tasksApi(context: ServerContext): Api<typeof tasksContract> {
  const { tasks, ended, remembered } = context;
  return {
    tasks: {
      choices: async () => remembered.choices(),
      async installed({ machine }) {
        const { process } = tasks.sessionsOf(machine).machine;
        const paths = await Promise.all(AGENT_NAMES.map((program) => process.which({ program })));
        return AGENT_NAMES.filter((_, at) => paths[at]);
      },
      async project({ machine: id, folder }) {
        const { machine } = tasks.sessionsOf(id);
        const { repository, why } = await readProject(machine, folder);
        if (!repository) return { why, branches: [] };
        const [branches, setup] = await Promise.all([
          recentBranches(machine, repository),
          setupCommand(machine, repository, context.config().project),
        ]);
        return { defaultBranch: shortName(repository.start), branches, setup };
      },
      // A phone that is locked meanwhile must not take the task with it, so the call's signal is not used.
      async start({ id, machine, ...request }) {
        const started = await tasks.start(machine, request, { id });
        if (!started) return null;
        const { program, worktree, resume } = request;
        const { folder, why } = started.project;
        // A folder that could have no worktree says nothing of what the person prefers.
        const choice = { machine, folder, program, worktree: Boolean(worktree || why) };
        if (resume === undefined) remembered.choose(choice);
        return paneSeat(refOf(started.target), program);
      },
      startAgain: ({ agent }) => context.unstarted.startAgain(agent),
      shell: async ({ agent }) => refOf(await tasks.openShell(agent)),
      archive: ({ agent, run }) => archiveAgent(context, agent, run),
      closeLeftPane: ({ at }) => closeLeftPane(context, at),
      removal: async (finishing) => (await previewRemoval(context, finishing)) ?? null,
      remove: ({ digest, ...finishing }) => removeAsPreviewed(context, finishing, digest),
      setQuickReplies: async ({ replies }) => remembered.setQuickReplies(replies),
    },
    ended: {
      list: ({ machine, ...query }, signal) => ended.list(tasks.sessionsOf(machine).machine, query, signal),
      find: ({ machine, program, id }) => ended.find(tasks.sessionsOf(machine).machine, program, id),
    },
  };
}
