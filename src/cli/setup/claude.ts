import { resolve } from "node:path";
import { shellWord } from "../../protocol/text.ts";
import { type Change, type Setting, skillChange } from "./change.ts";
import { hookEntry } from "./hooks.ts";
import { jsonChange, listEntry, objectEntry } from "./json.ts";

export function claude(setting: Setting): Change[] {
  const { env, home, shim, mailbox } = setting;
  const folder = resolve(env.CLAUDE_CONFIG_DIR || `${home}/.claude`);
  const command = `${shellWord(shim)} hook claude`;
  return [
    skillChange(`${folder}/skills`, setting),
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
