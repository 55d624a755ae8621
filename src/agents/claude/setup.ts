import { resolve } from "node:path";
import { uploadsFolder } from "../../protocol/paths.ts";
import { type FileChange, type SetupContext, skillChange } from "../../setup/change.ts";
import { DECISION_TIMEOUT_S, hookEntry } from "../../setup/hook-entry.ts";
import { formerItems, jsonChange, ruleEntry, serverEntry } from "../../setup/json.ts";
import { GRANT, isHomesGrant, MCP_SERVER } from "../../setup/portable.ts";
import { modChanges } from "./mod.ts";

const EVENTS = [
  "SessionStart",
  "UserPromptSubmit",
  "PostToolUse",
  "PostToolUseFailure",
  "Notification",
  "Stop",
  "StopFailure",
  "SessionEnd",
];
const WRITABLE = ["sandbox", "filesystem", "allowWrite"];

export function setup(context: SetupContext): FileChange[] {
  const { env, home, preAllowed } = context;
  const folder = resolve(env.CLAUDE_CONFIG_DIR || `${home}/.claude`);
  return [
    skillChange(`${folder}/skills`, context),
    ...modChanges(`${folder}/skills/ovvi`),
    jsonChange(`${folder}/settings.json`, "the hooks and the sandbox grant", [
      ...EVENTS.map((event) => hookEntry(event, "claude")),
      hookEntry("PermissionRequest", "claude", { timeout: DECISION_TIMEOUT_S }),
      ...preAllowed.map((tool) => ruleEntry(["permissions", "allow"], `mcp__ovvi__${tool}`)),
      ruleEntry(["permissions", "allow"], `Read(${uploadsFolder("~")}/**)`),
      ruleEntry(WRITABLE, GRANT),
      formerItems(WRITABLE, isHomesGrant),
    ]),
    jsonChange(`${env.CLAUDE_CONFIG_DIR ? folder : home}/.claude.json`, "the MCP server", [
      serverEntry(["mcpServers", "ovvi"], { type: "stdio", ...MCP_SERVER }),
    ]),
  ];
}
