import type { AskFields } from "../protocol/agent-log.ts";
import { type HookInput, isObject, stringOrEmpty, tryStringify } from "./hook-input.ts";

const TURNING = ["SessionStart", "UserPromptSubmit", "Stop", "StopFailure", "Interrupt", "SessionEnd"];

/** Returns what an event means for the agent's open permissions. */
export function askFields(id: string, event: HookInput): AskFields {
  const [name, callId] = [stringOrEmpty(event.hook_event_name), stringOrEmpty(event.tool_use_id)];
  const sub = event.agent_id ? true : undefined;
  if (name === "PermissionRequest") return { id, sub, asks: callId || fingerprint(event) };
  if (name === "PostToolUse" || name === "PostToolUseFailure") return { id, sub, ran: [fingerprint(event), callId] };
  // A compaction starts a session in the middle of a turn.
  return { id, sub, turns: (!sub && TURNING.includes(name) && event.source !== "compact") || undefined };
}

/**
 * Whether a line could change the agent's state. A tool's result does so only if the agent asked to run that call, or
 * if it is the first since some other event. The rest are left out, or they would push an open dialog out of the log.
 */
export function isNews({ ran, sub }: AskFields, log: () => string): boolean {
  if (!ran) return true;
  const text = log();
  for (const call of ran) if (text.includes(`"asks":${JSON.stringify(call)}`)) return true;
  const last = text.slice(text.lastIndexOf("\n", text.length - 2));
  return !sub && (!last.includes('"ran":[') || last.includes('"sub":true'));
}

/**
 * Identifies a tool call, since Claude Code and Codex put no id in a permission. The parts that can change are left
 * out: a question's input gains the answers, and a plan can be edited.
 */
function fingerprint({ agent_id, tool_name, tool_input }: HookInput): string {
  const input = isObject(tool_input) ? tool_input : {};
  const essence = tool_name === "ExitPlanMode" ? "" : (input.command ?? input.questions ?? input.file_path ?? input);
  return Bun.hash(`${tryStringify([agent_id, tool_name, essence])}`).toString(36);
}
