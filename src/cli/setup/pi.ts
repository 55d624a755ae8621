import { resolve } from "node:path";
import { type Change, type Setting, skillChange } from "./change.ts";

/** pi has no MCP client, no sandbox and no hook that runs a command. */
export function pi(setting: Setting): Change[] {
  const folder = (setting.env.PI_CODING_AGENT_DIR || "~/.pi/agent").replace(/^~(?=\/|$)/, () => setting.home);
  return [skillChange(resolve(folder, "skills"), setting)];
}
