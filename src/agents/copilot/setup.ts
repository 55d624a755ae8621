import { resolve } from "node:path";
import { type FileChange, ownFileChange, type SetupContext, skillChange } from "../../setup/change.ts";
import { jsonChange, serverEntry } from "../../setup/json.ts";
import { hookCommand, MCP_SERVER, namesHook } from "../../setup/portable.ts";

/**
 * Under these names, the events have nearly the form of Claude Code's. `PermissionRequest` is not among them, because it
 * runs before the person's own rules, and so also for the calls that those allow or deny.
 */
const EVENTS = ["SessionStart", "UserPromptSubmit", "Notification", "Stop", "SessionEnd"];

export function setup(context: SetupContext): FileChange[] {
  const folder = resolve(context.env.COPILOT_HOME || `${context.home}/.copilot`);
  const hooks = Object.fromEntries(EVENTS.map((event) => [event, [{ type: "command", bash: hookCommand("copilot") }]]));
  return [
    skillChange(`${folder}/skills`, context),
    ownFileChange(
      `${folder}/hooks/ovvi.json`,
      "the hooks",
      `${JSON.stringify({ version: 1, hooks }, null, 2)}\n`,
      (text) => namesHook(text, "copilot"),
    ),
    jsonChange(`${folder}/mcp-config.json`, "the MCP server", [
      serverEntry(["mcpServers", "ovvi"], { type: "local", ...MCP_SERVER }),
    ]),
  ];
}
