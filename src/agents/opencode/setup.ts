import { existsSync } from "node:fs";
import { baseFolder } from "../../config/folders.ts";
import { type FileChange, type SetupContext, skillChange } from "../../setup/change.ts";
import { jsonChange, objectEntry } from "../../setup/json.ts";

export function setup(context: SetupContext): FileChange[] {
  const folder = `${baseFolder(context.env, "XDG_CONFIG_HOME", ".config")}/opencode`;
  const plain = `${folder}/opencode.json`;
  return [
    skillChange(`${folder}/skills`, context),
    jsonChange([plain, `${plain}c`].find(existsSync) ?? plain, "the MCP server", [
      objectEntry(["mcp", "ovvi"], { type: "local", command: [context.shim, "mcp"] }),
    ]),
  ];
}
