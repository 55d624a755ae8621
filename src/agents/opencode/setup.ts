import { baseFolder } from "../../config/folders.ts";
import { type FileChange, firstExisting, MCP_ARGS, type SetupContext, skillChange } from "../../setup/change.ts";
import { jsonChange, keyEntry, objectEntry } from "../../setup/json.ts";

export function setup(context: SetupContext): FileChange[] {
  const folder = `${baseFolder(context.env, "XDG_CONFIG_HOME", ".config")}/opencode`;
  const plain = `${folder}/opencode.json`;
  return [
    skillChange(`${folder}/skills`, context),
    jsonChange(firstExisting([plain, `${plain}c`]) ?? plain, "the MCP server", [
      objectEntry(["mcp", "ovvi"], { type: "local", command: [context.shim, ...MCP_ARGS] }),
      ...context.preAllowed.map((tool) => keyEntry(["permission", `ovvi_${tool}`], "allow")),
    ]),
  ];
}
