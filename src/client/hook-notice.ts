import type { AgentName } from "../protocol/agents.ts";
import { brief } from "../protocol/text.ts";
import { type HookInput, textOf } from "./hook-input.ts";

const BODY_LENGTH = 200;
const PROJECT_LENGTH = 40;
const TITLES: Record<AgentName, string> = { claude: "Claude", codex: "Codex", opencode: "OpenCode", pi: "pi" };

/** The `notify` command that stands for an event with a listener that knows no agents. Most events have none. */
export function noticeOf(agent: AgentName, event: HookInput): string[] | undefined {
  const project = brief(textOf(event.cwd).split("/").findLast(Boolean) ?? "", PROJECT_LENGTH);
  const notice = (what: string, body: string): string[] => [
    "notify",
    "--",
    `${TITLES[agent]} ${what}${project && ` in ${project}`}`,
    brief(body, BODY_LENGTH),
  ];
  const { description, command } = (event.tool_input ?? {}) as HookInput;
  switch (event.hook_event_name) {
    case "Stop":
      return notice("finished", textOf(event.last_assistant_message));
    case "StopFailure":
      return notice("failed", textOf(event.last_assistant_message) || textOf(event.error));
    case "Notification":
      return notice("needs you", textOf(event.message));
    case "PermissionRequest":
      // Claude Code follows it with a Notification.
      if (agent === "claude") return undefined;
      return notice("needs you", textOf(description) || `Allow ${textOf(command) || textOf(event.tool_name)}?`);
    default:
      return undefined;
  }
}
