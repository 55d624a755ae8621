import { resolve } from "node:path";
import { type FileChange, type SetupContext, skillChange } from "../../setup/change.ts";
import { extensionChange } from "../../setup/extension.ts";
import { jsonChange, serverEntry } from "../../setup/json.ts";
import { MCP_SERVER } from "../../setup/portable.ts";
import { EXTENSION } from "./extension.ts";

/** pi has no sandbox and never asks before it uses a tool, so it needs no grants. */
export function setup(context: SetupContext): FileChange[] {
  const folder = (context.env.PI_CODING_AGENT_DIR || "~/.pi/agent").replace(/^~(?=\/|$)/, () => context.home);
  return [
    skillChange(resolve(folder, "skills"), context),
    extensionChange(resolve(folder, "extensions/ovvi.js"), "pi", EXTENSION),
    jsonChange(resolve(folder, "mcp.json"), "the MCP server", [
      // By default the model would have to look the tools up from a script.
      serverEntry(["mcpServers", "ovvi"], { ...MCP_SERVER, exposure: "direct" }),
    ]),
  ];
}
