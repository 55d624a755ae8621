import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { diffArrays } from "diff";
import { AGENT_NAMES } from "../agents/table.ts";
import { homeFolder } from "../client/host.ts";
import { print, STDOUT } from "../client/stdio.ts";
import { ownBinary } from "../machine/local/own-binary.ts";
import { installShim } from "../machine/local/shim.ts";
import { preAllowedTools } from "../mcp/names.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import { cacheFolder, type Environment, mailboxFolder } from "../protocol/paths.ts";
import type { FileChange } from "../setup/change.ts";
import type { PlannedEdit } from "../setup/edit.ts";
import { planRemoval, planSetup } from "../setup/plan.ts";
import { checkEdits, writeEdits } from "../setup/write.ts";
import { changesFor, rememberSetup } from "./agent-setups.ts";
import { printLines } from "./lines.ts";
import { defineVerb } from "./verb.ts";

export const setup = defineVerb({
  name: "setup",
  summary: "Give an agent on this machine ovvi's skill, hooks, MCP server and sandbox grant",
  args: {
    agent: { type: "positional", required: true, valueHint: AGENT_NAMES.join("|"), description: "The agent to set up" },
    write: { type: "boolean", description: "Make the changes; without it they are only printed" },
    remove: { type: "boolean", description: "Undo them now" },
    approvals: {
      type: "boolean",
      description: "For codex: answer its approvals in the window, in place of its own dialog",
    },
    "terminal-approvals": { type: "boolean", description: "For codex: go back to its own dialog" },
  },
  async run({ agent, write, remove, approvals, "terminal-approvals": inTerminal }, env) {
    const choice = approvals ? " --approvals" : inTerminal ? " --terminal-approvals" : "";
    if (choice && agent !== "codex") throw new OvviError("usage", `${choice.trim()} is only for codex`);
    if (approvals && inTerminal) throw new OvviError("usage", "give --approvals or --terminal-approvals, not both");
    const changes = await changesFor(agent, env, choice ? Boolean(approvals) : undefined);
    const { edits, left } = remove ? planRemoval([{ agent, changes }]) : planSetup({ agent, changes });
    if (remove) writeEdits(edits, "remove");
    else if (write) {
      checkEdits(edits, "apply");
      await prepareCache(agent, changes, env);
      writeEdits(edits, "apply");
    }
    if (edits.length === 0) printLines([remove ? "Nothing to remove." : `${agent} is already set up.`, ...left]);
    else if (write || remove) {
      printLines([
        ...edits.map(({ about, path }) => `${remove ? "Removed" : "Wrote"} ${about}: ${path}`),
        ...left,
        !remove && allowedToolsLine(agent),
        `Restart ${agent} for this to take effect.`,
      ]);
    } else {
      for (const edit of edits) preview(edit);
      printLines([allowedToolsLine(agent), `Nothing is changed yet. To do it: ovvi setup ${agent}${choice} --write`]);
    }
    return 0;
  },
});

/** Creates the shim and the sandbox mailbox, which must exist before an agent's settings name them. */
async function prepareCache(agent: string, changes: readonly FileChange[], env: Environment): Promise<void> {
  const home = resolve(homeFolder(env));
  try {
    installShim(home, ownBinary(env), "tidy");
    // A sandbox can grant only a folder that is there.
    mkdirSync(mailboxFolder(home, "sandbox"), { recursive: true, mode: 0o700 });
    await rememberSetup(agent, changes, env);
  } catch (error) {
    throw new OvviError(
      "failed",
      `cannot write in ${cacheFolder(home)}, so no settings are changed: ${messageOf(error)}`,
    );
  }
}

function allowedToolsLine(agent: string): string {
  const tools = preAllowedTools().join(", ");
  return `With this, ${agent} may call these tools of ovvi's without asking you: ${tools}. It allows no shell command.`;
}

/** Shows only the added lines, with no context, because settings files can hold API keys. */
function preview({ path, about, isOwn, before = "", after = "" }: PlannedEdit): void {
  printLines([`Would write ${about}: ${path}`]);
  if (isOwn) return;
  const added = diffArrays(diffTokens(before), diffTokens(after)).flatMap(({ added, value }) => (added ? value : []));
  const lines = added
    .join("")
    .split("\n")
    .map((line) => line.replace(/^,/, ""));
  print(STDOUT, lines.flatMap((line) => (line.trim() ? `  + ${line}\n` : [])).join(""));
}

/** Splits at commas too, so that a line that only gains a comma does not show as new. */
function diffTokens(text: string): string[] {
  return text.split(/(,|\n)/).filter(Boolean);
}
