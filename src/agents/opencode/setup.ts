import { baseFolder } from "../../config/folders.ts";
import { cacheFolder } from "../../protocol/paths.ts";
import { type FileChange, firstExisting, MCP_ARGS, type SetupContext, skillChange } from "../../setup/change.ts";
import { extensionChange } from "../../setup/extension.ts";
import { jsonChange, keyEntry, listEntry, serverEntry } from "../../setup/json.ts";
import { EXTENSION } from "./extension.ts";

export function setup(context: SetupContext): FileChange[] {
  const folder = `${baseFolder(context.env, "XDG_CONFIG_HOME", ".config")}/opencode`;
  const extension = `${cacheFolder(context.home)}/opencode-extension.js`;
  return [
    skillChange(`${folder}/skills`, context),
    jsonChange(settingsAt(`${folder}/opencode.json`), "the MCP server", [
      serverEntry(["mcp", "ovvi"], { type: "local", command: [context.shim, ...MCP_ARGS] }),
      ...context.preAllowed.map((tool) => keyEntry(["permission", `ovvi_${tool}`], "allow")),
    ]),
    extensionChange(extension, "opencode", context, EXTENSION),
    jsonChange(settingsAt(`${folder}/tui.json`), "the extension's entry", [listEntry(["plugin"], extension)]),
  ];
}

function settingsAt(path: string): string {
  return firstExisting([path, `${path}c`]) ?? path;
}
