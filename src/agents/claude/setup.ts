import { resolve } from "node:path";
import { uploadsFolder } from "../../protocol/paths.ts";
import { shellWord } from "../../protocol/text.ts";
import { type FileChange, MCP_ARGS, type SetupContext, skillChange } from "../../setup/change.ts";
import { DECISION_TIMEOUT_S, hookEntry } from "../../setup/hook-entry.ts";
import { jsonChange, ruleEntry, serverEntry } from "../../setup/json.ts";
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

export function setup(context: SetupContext): FileChange[] {
  const { env, home, shim, mailbox, preAllowed } = context;
  const folder = resolve(env.CLAUDE_CONFIG_DIR || `${home}/.claude`);
  const command = `${shellWord(shim)} hook claude`;
  return [
    skillChange(`${folder}/skills`, context),
    ...modChanges(`${folder}/skills/ovvi`, context),
    jsonChange(`${folder}/settings.json`, "the hooks and the sandbox grant", [
      ...EVENTS.map((event) => hookEntry(event, command)),
      hookEntry("PermissionRequest", command, { timeout: DECISION_TIMEOUT_S }),
      ...preAllowed.map((tool) => ruleEntry(["permissions", "allow"], `mcp__ovvi__${tool}`)),
      ruleEntry(["permissions", "allow"], `Read(${uploadsFolder("~")}/**)`),
      ruleEntry(["sandbox", "filesystem", "allowWrite"], mailbox),
    ]),
    jsonChange(`${env.CLAUDE_CONFIG_DIR ? folder : home}/.claude.json`, "the MCP server", [
      serverEntry(["mcpServers", "ovvi"], { type: "stdio", command: shim, args: MCP_ARGS }),
    ]),
  ];
}
