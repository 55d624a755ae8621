import { resolve } from "node:path";
import { type FileChange, type SetupContext, skillChange } from "../../setup/change.ts";

/** pi has no MCP client, no sandbox and no hook that runs a command. */
export function setup(context: SetupContext): FileChange[] {
  const folder = (context.env.PI_CODING_AGENT_DIR || "~/.pi/agent").replace(/^~(?=\/|$)/, () => context.home);
  return [skillChange(resolve(folder, "skills"), context)];
}
