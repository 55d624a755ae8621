import { resolve } from "node:path";
import { shellWord } from "../../protocol/text.ts";
import { type FileChange, type SetupContext, skillChange } from "../../setup/change.ts";
import { hookEntry } from "../../setup/hook-entry.ts";
import { jsonChange, listEntry, objectEntry } from "../../setup/json.ts";

export function setup(context: SetupContext): FileChange[] {
  const { env, home, shim, mailbox } = context;
  const folder = resolve(env.CLAUDE_CONFIG_DIR || `${home}/.claude`);
  const command = `${shellWord(shim)} hook claude`;
  return [
    skillChange(`${folder}/skills`, context),
    jsonChange(`${folder}/settings.json`, "the hooks and the sandbox grant", [
      hookEntry("Stop", command),
      hookEntry("Notification", command),
      listEntry(["sandbox", "filesystem", "allowWrite"], mailbox, (item) => (item === mailbox ? [] : undefined)),
    ]),
    jsonChange(`${env.CLAUDE_CONFIG_DIR ? folder : home}/.claude.json`, "the MCP server", [
      objectEntry(["mcpServers", "ovvi"], { type: "stdio", command: shim, args: ["mcp"] }),
    ]),
  ];
}
