import { ADAPTERS } from "../agents/table.ts";
import type { SetupStatus } from "../machine/setup.ts";
import { AGENT_NAMES } from "../protocol/agents.ts";
import { OvviError } from "../protocol/errors.ts";
import type { Environment } from "../protocol/paths.ts";
import { columns } from "../protocol/text.ts";
import { planRemoval } from "../setup/plan.ts";
import { writeRemoval } from "../setup/write.ts";
import { changesFor, setupStatuses } from "./agent-setups.ts";
import { printLines } from "./lines.ts";
import { allowedToolsLine, filePreviews, plannedSetup, stepsLeft, writeSetup } from "./planned-setup.ts";
import { defineVerb } from "./verb.ts";

const STATE_WORDS: Record<SetupStatus["state"], string> = {
  set_up: "set up",
  not_set_up: "not set up",
  outdated: "out of date",
  unreadable: "cannot be set up",
};

const WITH_APPROVALS: string[] = AGENT_NAMES.filter((name) => ADAPTERS[name].offersApprovals);
const FOR_WHOM = WITH_APPROVALS.join(", ");

export const setup = defineVerb({
  name: "setup",
  summary: "Give an agent on this machine ovvi's skill, hooks, MCP server and sandbox grant",
  args: {
    agent: {
      type: "positional",
      required: false,
      valueHint: AGENT_NAMES.join("|"),
      description: "The agent to set up; without it, the agents here are listed",
    },
    write: { type: "boolean", description: "Make the changes; without it they are only printed" },
    remove: { type: "boolean", description: "Undo them now" },
    approvals: {
      type: "boolean",
      description: `For ${FOR_WHOM}: answer its approvals in the window, in place of its own dialog`,
    },
    "terminal-approvals": { type: "boolean", description: `For ${FOR_WHOM}: go back to its own dialog` },
  },
  async run({ agent, write, remove, approvals, "terminal-approvals": inTerminal }, env) {
    const choice = approvals ? " --approvals" : inTerminal ? " --terminal-approvals" : "";
    if (agent === undefined) {
      if (write || remove || choice) throw new OvviError("usage", `name the agent: one of ${AGENT_NAMES.join(", ")}`);
      printLines(overview(await setupStatuses(env)));
      return 0;
    }
    if (choice && !WITH_APPROVALS.includes(agent))
      throw new OvviError("usage", `${choice.trim()} is only for ${FOR_WHOM}`);
    if (approvals && inTerminal) throw new OvviError("usage", "give --approvals or --terminal-approvals, not both");
    if (remove) {
      printLines(await removeSetup(agent, env));
      return 0;
    }
    const planned = await plannedSetup(agent, env, choice ? Boolean(approvals) : undefined);
    if (write) await writeSetup(planned, env);
    if (planned.edits.length === 0) printLines([`${agent} is already set up.`]);
    else if (write) {
      const written = planned.edits.map(({ about, path }) => `Wrote ${about}: ${path}`);
      printLines([...written, allowedToolsLine(agent), ...stepsLeft(planned)]);
    } else {
      for (const { about, path, added } of filePreviews(planned))
        printLines([`Would write ${about}: ${path}`, ...added.map((line) => `  + ${line}`)]);
      printLines([allowedToolsLine(agent), `Nothing is changed yet. To do it: ovvi setup ${agent}${choice} --write`]);
    }
    return 0;
  },
});

/** Returns the lines that say what was removed, and what was left. */
async function removeSetup(agent: string, env: Environment): Promise<string[]> {
  const plan = planRemoval([{ agent, changes: await changesFor(agent, env) }]);
  writeRemoval(plan);
  const { edits, left } = plan;
  if (edits.length === 0) return ["Nothing to remove.", ...left];
  const removed = edits.map(({ about, path }) => `Removed ${about}: ${path}`);
  return [...removed, ...left, `Restart ${agent} for this to take effect.`];
}

function overview(statuses: readonly SetupStatus[]): string[] {
  const rows = statuses.map(({ agent, found, state, cause }) => {
    if (!found && state === "not_set_up") return [agent, "not on the PATH", ""];
    const advice = cause ?? (state === "set_up" ? "" : `run: ovvi setup ${agent} --write`);
    return [agent, STATE_WORDS[state] + (found ? "" : ", and not on the PATH"), advice];
  });
  return [
    ...columns(rows).split("\n"),
    statuses.some(({ found }) => found)
      ? "Without --write, `ovvi setup <agent>` only prints what it would change."
      : "No agent is on the PATH. Install one, and then run `ovvi setup <agent> --write`.",
  ];
}
