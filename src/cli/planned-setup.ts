import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { adapterNamed } from "../agents/table.ts";
import { homeFolder } from "../client/host.ts";
import { ownBinary } from "../machine/local/own-binary.ts";
import { installShim } from "../machine/local/shim.ts";
import type { FilePreview } from "../machine/setup.ts";
import { preAllowedTools } from "../mcp/names.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import { cacheFolder, type Environment, mailboxFolder } from "../protocol/paths.ts";
import { addedLines } from "../setup/added-lines.ts";
import { type PlannedEdit, withText } from "../setup/edit.ts";
import { planSetup } from "../setup/plan.ts";
import type { Setup } from "../setup/record.ts";
import { checkEdits, writeEdits } from "../setup/write.ts";
import { changesFor, rememberSetup } from "./agent-setups.ts";

/** One agent's setup, with the edits that it needs now. The terminal and the window both preview and write this. */
export type PlannedSetup = Setup & { edits: PlannedEdit[] };

export async function plannedSetup(agent: string, env: Environment, approvals?: boolean): Promise<PlannedSetup> {
  const setup = { agent, changes: await changesFor(agent, env, approvals) };
  return { ...setup, edits: planSetup(setup).edits };
}

export function filePreviews({ changes, edits }: PlannedSetup): FilePreview[] {
  const own = changes.map((change) => (change.isOwn ? "" : change.apply(undefined))).join("\n");
  return edits.map(({ path, about, isOwn, before = "", after = "" }) => ({
    path,
    about,
    added: isOwn ? [] : addedLines(before, after, own),
  }));
}

export function allowedToolsLine(agent: string): string {
  if (adapterNamed(agent)?.asksForTools)
    return `This allows ${agent} nothing. It asks in its terminal before it uses a tool of ovvi's, until you allow that for the folder.`;
  const tools = preAllowedTools().join(", ");
  return `With this, ${agent} may call these tools of ovvi's without asking you: ${tools}. It allows no shell command.`;
}

export async function writeSetup(setup: PlannedSetup, env: Environment): Promise<void> {
  checkEdits(setup.edits, "apply");
  await prepareCache(setup, env);
  writeEdits(setup.edits, "apply");
}

/** Says what the person must still do once the setup is written. */
export function stepsLeft({ agent, changes }: Setup): string[] {
  const own = changes.flatMap((change) =>
    withText(change.path, (text) => change.stepsLeft?.(change.apply(text)) ?? []),
  );
  return [`Restart ${agent} for this to take effect.`, ...own];
}

/** Creates the shim and the sandbox mailbox, which must exist before an agent's settings name them. */
async function prepareCache({ agent, changes }: Setup, env: Environment): Promise<void> {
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
