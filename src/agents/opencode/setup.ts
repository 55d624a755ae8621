import { baseFolder } from "../../config/folders.ts";
import { cacheFolder } from "../../protocol/paths.ts";
import { type FileChange, firstExisting, type SetupContext, skillChange } from "../../setup/change.ts";
import { extensionChange } from "../../setup/extension.ts";
import { formerItems, jsonChange, keyEntry, listEntry, serverEntry } from "../../setup/json.ts";
import { MCP_SERVER } from "../../setup/portable.ts";
import { EXTENSION } from "./extension.ts";

/** It stands beside the settings that name it, so that it goes wherever they are carried. */
const EXTENSION_FILE = "ovvi-extension.js";

export function setup(context: SetupContext): FileChange[] {
  const folder = `${baseFolder(context.env, "XDG_CONFIG_HOME", ".config")}/opencode`;
  return [
    skillChange(`${folder}/skills`, context),
    jsonChange(settingsAt(`${folder}/opencode.json`), "the MCP server", [
      serverEntry(["mcp", "ovvi"], { type: "local", command: [MCP_SERVER.command, ...MCP_SERVER.args] }),
      ...context.preAllowed.map((tool) => keyEntry(["permission", `ovvi_${tool}`], "allow")),
    ]),
    extensionChange(`${folder}/${EXTENSION_FILE}`, "opencode", EXTENSION),
    {
      ...jsonChange(settingsAt(`${folder}/tui.json`), "the extension's entry", [
        listEntry(["plugin"], `./${EXTENSION_FILE}`),
        formerItems(["plugin"], isInCache),
      ]),
      sign: EXTENSION_FILE,
    },
  ];
}

/** 0.2.0 kept the extension in ovvi's cache. */
function isInCache(plugin: unknown): boolean {
  return String(plugin).endsWith(`${cacheFolder("")}/opencode-extension.js`);
}

function settingsAt(path: string): string {
  return firstExisting([path, `${path}c`]) ?? path;
}
