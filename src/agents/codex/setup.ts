import { resolve } from "node:path";
import { PANE_VARIABLES } from "../../client/origin.ts";
import { OvviError } from "../../protocol/errors.ts";
import { type FileChange, type SetupContext, skillChange } from "../../setup/change.ts";
import { DECISION_TIMEOUT_S, hookEntry } from "../../setup/hook-entry.ts";
import { jsonChange } from "../../setup/json.ts";
import { GRANT, hookCommand, isHomesGrant, MCP_ARGS, MCP_SERVER, namesShim } from "../../setup/portable.ts";
import { valueAt, withItem, withKey, withoutOurPaths, withoutOurs } from "../../setup/toml.ts";

const EVENTS = ["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "Interrupt", "SessionEnd"];
const SERVER = ["mcp_servers", "ovvi"];
/** This is well past the time after which an ovvi tool returns an id to wait on. */
const TOOL_TIMEOUT_S = 120;
const TRUST_STEP = "Open `/hooks` in Codex and trust ovvi's hooks, because it runs none of them until then.";
const APPROVALS_STEP =
  "Its approvals stay in its terminal. To answer them in the window, run `ovvi setup codex --approvals --write`.";

export function setup(context: SetupContext): FileChange[] {
  const folder = resolve(context.env.CODEX_HOME || `${context.home}/.codex`);
  return [
    skillChange(`${folder}/skills`, context),
    configChange(`${folder}/config.toml`, context),
    // Codex's `notify` needs no trust, but it holds only one program, and never says that Codex needs the person.
    {
      ...jsonChange(`${folder}/hooks.json`, "the hooks, which run once you trust them in Codex's /hooks", [
        ...EVENTS.map((event) => hookEntry(event, "codex")),
        hookEntry("PermissionRequest", "codex", approvalFields(context.approvals)),
      ]),
      stepsLeft: (text) => [TRUST_STEP, ...(text.includes(" hook codex --approvals") ? [] : [APPROVALS_STEP])],
    },
  ];
}

/** Codex shows no dialog while its hook waits, so the hook waits only if the person opts in. That choice is kept. */
function approvalFields(approvals: boolean | undefined): Record<string, unknown> {
  if (approvals === undefined) return {};
  return approvals
    ? { command: hookCommand("codex", " --approvals"), timeout: DECISION_TIMEOUT_S }
    : { command: hookCommand("codex"), timeout: undefined };
}

function configChange(path: string, { preAllowed }: SetupContext): FileChange {
  return {
    path,
    about: "the MCP server and the sandbox grant",
    apply: (text = "") => withGrant(preAllowed.reduce(withAllowed, withServer(withoutOurPaths(text, isHomesGrant)))),
    remove: (text) => text && withoutOurs(withoutOurPaths(text, isHomesGrant), GRANT, SERVER),
  };
}

function withServer(text: string): string {
  const commanded = withKey(text, [...SERVER, "command"], MCP_SERVER.command);
  // The person's own entry may run the shim with no shell.
  const args = namesShim(String(valueAt(commanded, [...SERVER, "command"]))) ? MCP_ARGS : MCP_SERVER.args;
  // Codex passes an MCP server few variables beyond those that its entry names.
  const entry = { args, env_vars: PANE_VARIABLES, tool_timeout_sec: TOOL_TIMEOUT_S };
  const result = Object.entries(entry).reduce(
    (sofar, [key, value]) => withKey(sofar, [...SERVER, key], value),
    commanded,
  );
  const field = (key: string): unknown => valueAt(result, [...SERVER, key]);
  const runsShim = field("command") === MCP_SERVER.command ? field("args") : field("command");
  if (namesShim(String(runsShim)) && !field("url")) return result;
  throw new OvviError("bad_argument", "mcp_servers.ovvi already names another server; remove it first");
}

function withAllowed(text: string, tool: string): string {
  return withKey(text, [...SERVER, "tools", tool, "approval_mode"], "approve");
}

/** A permission profile takes the place of the sandbox's settings. */
function withGrant(text: string): string {
  const profile = valueAt(text, ["default_permissions"]);
  if (typeof profile !== "string") return withItem(text, ["sandbox_workspace_write", "writable_roots"], GRANT);
  if (profile === ":danger-full-access") return text;
  if (!profile.startsWith(":")) return withKey(text, ["permissions", profile, "filesystem", GRANT], "write");
  throw new OvviError(
    "bad_argument",
    `default_permissions is the built-in "${profile}", which takes no grant; name a profile of your own that extends it`,
  );
}
