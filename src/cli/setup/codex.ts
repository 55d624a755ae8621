import { resolve } from "node:path";
import { OvviError } from "../../protocol/errors.ts";
import { type Change, type Setting, skillChange } from "./change.ts";
import { valueAt, withItem, withKey, withoutOurs } from "./toml.ts";

const SERVER = ["mcp_servers", "ovvi"];
/** Codex hands a server few variables but those that its entry names. These say where a call comes from. */
const VARIABLES = ["HERDR_PANE_ID", "HERDR_SESSION", "HERDR_SOCKET_PATH", "HERDR_BIN_PATH", "TMUX_PANE"];
/** Codex's own limit would cut off a question that waits for the person. */
const TOOL_TIMEOUT_S = 3600;

export function codex(setting: Setting): Change[] {
  const folder = resolve(setting.env.CODEX_HOME || `${setting.home}/.codex`);
  return [skillChange(`${folder}/skills`, setting), configChange(`${folder}/config.toml`, setting)];
}

function configChange(path: string, { shim, mailbox }: Setting): Change {
  return {
    path,
    about: "the MCP server and the sandbox grant",
    apply: (text = "") => withGrant(withServer(text, shim), mailbox),
    remove(text) {
      if (!text) return text;
      return withoutOurs(text, mailbox, SERVER) || undefined;
    },
  };
}

function withServer(text: string, shim: string): string {
  const entry = { command: shim, args: ["mcp"], env_vars: VARIABLES, tool_timeout_sec: TOOL_TIMEOUT_S };
  const result = Object.entries(entry).reduce((sofar, [key, value]) => withKey(sofar, [...SERVER, key], value), text);
  if (valueAt(result, [...SERVER, "command"]) === shim && !valueAt(result, [...SERVER, "url"])) return result;
  throw new OvviError("bad_argument", "mcp_servers.ovvi already names another server; remove it first");
}

/** A permission profile takes the place of the sandbox's settings. */
function withGrant(text: string, mailbox: string): string {
  const profile = valueAt(text, ["default_permissions"]);
  if (typeof profile === "string" && !profile.startsWith(":"))
    return withKey(text, ["permissions", profile, "filesystem", mailbox], "write");
  return withItem(text, ["sandbox_workspace_write", "writable_roots"], mailbox);
}
