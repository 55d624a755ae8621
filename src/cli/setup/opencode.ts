import { existsSync } from "node:fs";
import { baseFolder } from "../../config/folders.ts";
import { type Change, type Setting, skillChange } from "./change.ts";
import { jsonChange, objectEntry } from "./json.ts";

export function opencode(setting: Setting): Change[] {
  const folder = `${baseFolder(setting.env, "XDG_CONFIG_HOME", ".config")}/opencode`;
  const plain = `${folder}/opencode.json`;
  return [
    skillChange(`${folder}/skills`, setting),
    jsonChange([plain, `${plain}c`].find(existsSync) ?? plain, "the MCP server", [
      objectEntry(["mcp", "ovvi"], { type: "local", command: [setting.shim, "mcp"] }),
    ]),
  ];
}
