import { resolve } from "node:path";
import * as v from "valibot";
import { shellWord } from "../../protocol/text.ts";
import { type Change, type Setting, skillChange } from "./change.ts";
import { type Entry, jsonChange, listEntry, objectEntry } from "./json.ts";

const HookGroup = v.object({ hooks: v.array(v.object({ command: v.optional(v.unknown()) })) });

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

function hookEntry(event: string, command: string): Entry {
  return listEntry(["hooks", event], { hooks: [{ type: "command", command }] }, (group) => {
    const hooks = v.is(HookGroup, group) ? group.hooks : [];
    const index = hooks.findIndex((hook) => hook.command === command);
    if (index < 0) return undefined;
    return hooks.length > 1 ? ["hooks", index] : [];
  });
}
