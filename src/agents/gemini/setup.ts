import { resolve } from "node:path";
import { type FileChange, ownFileChange, type SetupContext, skillChange } from "../../setup/change.ts";
import { hookEntry } from "../../setup/hook-entry.ts";
import { jsonChange, serverEntry } from "../../setup/json.ts";
import { MCP_SERVER, SHIM } from "../../setup/portable.ts";

const EVENTS = ["SessionStart", "BeforeAgent", "Notification", "AfterTool", "AfterAgent", "SessionEnd"];
const MARK = `# Written by \`${SHIM} setup\`, which overwrites it. A rule of yours with a higher priority comes first.\n`;
const TRUST_STEP = "Gemini CLI runs no hook and no MCP server in a folder until you have trusted that folder.";

export function setup(context: SetupContext): FileChange[] {
  const folder = resolve(context.env.GEMINI_CLI_HOME || context.home, ".gemini");
  const rules = context.preAllowed.map(
    (tool) => `\n[[rule]]\nmcpName = "ovvi"\ntoolName = "${tool}"\ndecision = "allow"\npriority = 0\n`,
  );
  return [
    skillChange(`${folder}/skills`, context),
    {
      // While a hook runs, the terminal shows its name, or else its whole command.
      ...jsonChange(`${folder}/settings.json`, "the hooks and the MCP server", [
        ...EVENTS.map((event) => hookEntry(event, "gemini", { name: "ovvi" })),
        serverEntry(["mcpServers", "ovvi"], MCP_SERVER),
      ]),
      stepsLeft: () => [TRUST_STEP],
    },
    ownFileChange(`${folder}/policies/ovvi.toml`, "the allowed tools", MARK + rules.join(""), (text) =>
      text.startsWith(MARK),
    ),
  ];
}
