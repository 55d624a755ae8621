import { resolve } from "node:path";
import { PANE_VARIABLES } from "../../client/origin.ts";
import { OvviError } from "../../protocol/errors.ts";
import { shellWord } from "../../protocol/text.ts";
import { type FileChange, MCP_ARGS, type SetupContext, skillChange } from "../../setup/change.ts";
import { DECISION_TIMEOUT_S, hookEntry } from "../../setup/hook-entry.ts";
import { jsonChange } from "../../setup/json.ts";
import { valueAt, withItem, withKey, withoutOurs } from "../../setup/toml.ts";

const EVENTS = ["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "Interrupt", "SessionEnd"];
const SERVER = ["mcp_servers", "ovvi"];
/** This is well past the time after which an ovvi tool returns an id to wait on. */
const TOOL_TIMEOUT_S = 120;
const TRUST_STEP = "Open `/hooks` in Codex and trust ovvi's hooks, because it runs none of them until then.";
const APPROVALS_STEP =
  "Its approvals stay in its terminal. To answer them in the window, run `ovvi setup codex --approvals --write`.";

export function setup(context: SetupContext): FileChange[] {
  const folder = resolve(context.env.CODEX_HOME || `${context.home}/.codex`);
  const command = `${shellWord(context.shim)} hook codex`;
  return [
    skillChange(`${folder}/skills`, context),
    configChange(`${folder}/config.toml`, context),
    // Codex's `notify` needs no trust, but it holds only one program, and never says that Codex needs the person.
    {
      ...jsonChange(`${folder}/hooks.json`, "the hooks, which run once you trust them in Codex's /hooks", [
        ...EVENTS.map((event) => hookEntry(event, command)),
        hookEntry("PermissionRequest", command, approvalFields(command, context.approvals)),
      ]),
      stepsLeft: (text) => [TRUST_STEP, ...(text.includes(" hook codex --approvals") ? [] : [APPROVALS_STEP])],
    },
  ];
}

/** Codex shows no dialog while its hook waits, so the hook waits only if the person opts in. That choice is kept. */
function approvalFields(command: string, approvals: boolean | undefined): Record<string, unknown> {
  if (approvals === undefined) return {};
  return approvals
    ? { command: `${command} --approvals`, timeout: DECISION_TIMEOUT_S }
    : { command, timeout: undefined };
}

function configChange(path: string, { shim, mailbox, preAllowed }: SetupContext): FileChange {
  return {
    path,
    about: "the MCP server and the sandbox grant",
    apply: (text = "") => withGrant(preAllowed.reduce(withAllowed, withServer(text, shim)), mailbox),
    remove(text) {
      if (!text) return text;
      return withoutOurs(text, mailbox, SERVER) || undefined;
    },
  };
}

function withServer(text: string, shim: string): string {
  // Codex passes an MCP server few variables beyond those that its entry names.
  const entry = { command: shim, args: MCP_ARGS, env_vars: PANE_VARIABLES, tool_timeout_sec: TOOL_TIMEOUT_S };
  const result = Object.entries(entry).reduce((sofar, [key, value]) => withKey(sofar, [...SERVER, key], value), text);
  if (valueAt(result, [...SERVER, "command"]) === shim && !valueAt(result, [...SERVER, "url"])) return result;
  throw new OvviError("bad_argument", "mcp_servers.ovvi already names another server; remove it first");
}

function withAllowed(text: string, tool: string): string {
  return withKey(text, [...SERVER, "tools", tool, "approval_mode"], "approve");
}

/** A permission profile takes the place of the sandbox's settings. */
function withGrant(text: string, mailbox: string): string {
  const profile = valueAt(text, ["default_permissions"]);
  if (typeof profile !== "string") return withItem(text, ["sandbox_workspace_write", "writable_roots"], mailbox);
  if (profile === ":danger-full-access") return text;
  if (!profile.startsWith(":")) return withKey(text, ["permissions", profile, "filesystem", mailbox], "write");
  throw new OvviError(
    "bad_argument",
    `default_permissions is the built-in "${profile}", which takes no grant; name a profile of your own that extends it`,
  );
}
