import type { AgentName } from "../protocol/agents.ts";
import { brief } from "../protocol/text.ts";
import { type HookInput, stringOrEmpty } from "./hook-input.ts";

const BODY_LENGTH = 200;
const PROJECT_LENGTH = 40;
const TITLES: Record<AgentName, string> = { claude: "Claude", codex: "Codex", opencode: "OpenCode", pi: "pi" };

/** Returns the `notify` command for a listener that does not take `agent-event`. Most events have no such command. */
export function notifyCommand(agent: AgentName, event: HookInput): string[] | undefined {
  const project = brief(stringOrEmpty(event.cwd).split("/").findLast(Boolean) ?? "", PROJECT_LENGTH);
  const notify = (what: string, body: string): string[] => [
    "notify",
    "--",
    `${TITLES[agent]} ${what}${project && ` in ${project}`}`,
    brief(body, BODY_LENGTH),
  ];
  const { description, command } = (event.tool_input ?? {}) as HookInput;
  switch (event.hook_event_name) {
    case "Stop":
      return notify("finished", stringOrEmpty(event.last_assistant_message));
    case "StopFailure":
      return notify("failed", stringOrEmpty(event.last_assistant_message) || stringOrEmpty(event.error));
    case "Notification":
      return notify("needs you", stringOrEmpty(event.message));
    case "PermissionRequest":
      // Claude Code follows this event with a Notification.
      if (agent === "claude") return undefined;
      return notify(
        "needs you",
        stringOrEmpty(description) || `Allow ${stringOrEmpty(command) || stringOrEmpty(event.tool_name)}?`,
      );
    default:
      return undefined;
  }
}
