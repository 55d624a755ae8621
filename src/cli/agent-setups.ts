import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import * as v from "valibot";
import { adapterNamed } from "../agents/table.ts";
import { homeFolder } from "../client/host.ts";
import { skillText } from "../commands/skill.ts";
import { replaceFile } from "../machine/local/replace.ts";
import type { SetupStatus } from "../machine/setup.ts";
import { preAllowedTools } from "../mcp/names.ts";
import { AGENT_NAMES } from "../protocol/agents.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import { cacheFolder, type Environment } from "../protocol/paths.ts";
import { shorten } from "../protocol/text.ts";
import type { FileChange } from "../setup/change.ts";
import { planRemoval, planSetup, type RemovalPlan } from "../setup/plan.ts";
import { namesHook } from "../setup/portable.ts";
import type { Setup } from "../setup/record.ts";
import { obstacleTo, writeRemoval } from "../setup/write.ts";

/** The path of each changed file, keyed by the change's `about`. */
const SetupPaths = v.record(v.string(), v.string());

export async function changesFor(agent: string, env: Environment, approvals?: boolean): Promise<FileChange[]> {
  const adapter = adapterNamed(agent);
  if (!adapter) throw new OvviError("usage", `unknown agent ${agent}; it is one of ${AGENT_NAMES.join(", ")}`);
  return (await adapter.setup()).setup({
    env,
    home: resolve(homeFolder(env)),
    skill: skillText(),
    preAllowed: preAllowedTools(),
    approvals,
  });
}

/** Records a setup that a variable such as `CODEX_HOME` moved, because a relay lacks the shell's variables. */
export async function rememberSetup(agent: string, changes: readonly FileChange[], env: Environment): Promise<void> {
  const pathsJson = (list: readonly FileChange[]): string =>
    JSON.stringify(Object.fromEntries(list.map(({ about, path }) => [about, path])));
  const text = pathsJson(changes);
  if (text === pathsJson(await changesFor(agent, { HOME: env.HOME }))) return;
  const folder = setupRecordsFolder(agent, env);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  replaceFile(`${folder}/${Bun.SHA256.hash(text, "hex").slice(0, 16)}.json`, text);
}

/** Plans to undo every setup that depends on this home's cache. `agents` lists the agents with such a setup. */
export async function planUndoing(env: Environment): Promise<RemovalPlan & { agents: string[] }> {
  const setups: Setup[] = [];
  for (const agent of AGENT_NAMES) {
    const usual = await changesFor(agent, { HOME: env.HOME });
    const noted = readSetupRecords(setupRecordsFolder(agent, env)).map((paths) =>
      usual.map((change) => ({ ...change, path: paths[change.about] ?? change.path })),
    );
    for (const changes of [usual, await changesFor(agent, env), ...noted])
      setups.push({ agent, changes: changes.filter(hasSign) });
  }
  const agents = setups.filter((setup) => planRemoval([setup]).edits.length > 0).map(({ agent }) => agent);
  return { ...planRemoval(setups), agents: [...new Set(agents)] };
}

/** Undoes either all the setups or none. */
export async function undoSetups(env: Environment): Promise<{ agents: string[]; left: string[] }> {
  const plan = await planUndoing(env);
  writeRemoval(plan);
  return { agents: plan.agents, left: plan.left };
}

/** Says of each agent whether its program is on the `PATH`, and how its setup stands. */
export function setupStatuses(env: Environment): Promise<SetupStatus[]> {
  return Promise.all(
    AGENT_NAMES.map(async (agent) => ({
      agent,
      found: Bun.which(agent, { PATH: env.PATH ?? "" }) !== null,
      ...setupState({ agent, changes: await changesFor(agent, env) }),
    })),
  );
}

/** Yields each agent that was set up here, and for which `setup` now has something to change or to object to. */
export async function* outdatedSetups(env: Environment): AsyncGenerator<string> {
  for (const agent of AGENT_NAMES) {
    const setup = { agent, changes: await changesFor(agent, env) };
    if (wasSetUp(setup) && setupState(setup).state !== "set_up") yield agent;
  }
}

function setupState(setup: Setup): Pick<SetupStatus, "state" | "cause"> {
  try {
    const { edits } = planSetup(setup);
    if (edits.length === 0) return { state: "set_up" };
    return { state: wasSetUp(setup) ? "outdated" : "not_set_up", cause: obstacleTo(edits) };
  } catch (error) {
    return { state: "unreadable", cause: shorten(messageOf(error), 2000) };
  }
}

/** Dotfiles can bring an agent's hooks to a home without the files that are all ovvi's. */
function wasSetUp({ agent, changes }: Setup): boolean {
  return changes.some((change) => (change.isOwn ? hasSign(change) : namesHook(textOf(change), agent)));
}

/** Whether the file mentions ovvi. Any other file is the person's own, or its agent was never set up. */
function hasSign(change: FileChange): boolean {
  const text = textOf(change);
  return text.includes(`${cacheFolder("")}/`) || (change.sign !== undefined && text.includes(change.sign));
}

function textOf({ path }: FileChange): string {
  try {
    return statSync(path).isFile() ? readFileSync(path, "utf8") : "";
  } catch {
    // The agent cannot read the file either, so nothing in the file runs ovvi.
    return "";
  }
}

function setupRecordsFolder(agent: string, env: Environment): string {
  return `${cacheFolder(homeFolder(env))}/setups/${agent}`;
}

function readSetupRecords(folder: string): Record<string, string>[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  return names.map((name) => v.parse(SetupPaths, JSON.parse(readFileSync(`${folder}/${name}`, "utf8"))));
}
