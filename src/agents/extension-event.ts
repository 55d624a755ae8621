import * as v from "valibot";
import { OvviError } from "../protocol/errors.ts";
import type { AgentEvent } from "./event.ts";

const text = v.fallback(v.string(), "");

/** An event from one of ovvi's own extensions, which serve the agents that have no hooks. */
const ExtensionEvent = v.object({
  hook_event_name: v.string(),
  session_id: v.pipe(v.string(), v.nonEmpty()),
  cwd: text,
  transcript_path: text,
  last_assistant_message: text,
  message: text,
  error: text,
  tool_name: text,
  tool_input: v.fallback(v.record(v.string(), v.unknown()), {}),
  /** The hook had to shorten `tool_input`. */
  ovvi_cut: v.fallback(v.boolean(), false),
});
export type ExtensionEvent = v.InferOutput<typeof ExtensionEvent>;

const STATES = new Map<string, AgentEvent["state"]>([
  ["SessionStart", "idle"],
  ["UserPromptSubmit", "working"],
  ["PermissionRequest", "needs_you"],
  ["Notification", "needs_you"],
  ["PostToolUse", "working"],
  ["Interrupt", "idle"],
  ["Stop", "done"],
  ["StopFailure", "failed"],
  ["SessionEnd", "ended"],
]);

export function parseExtensionEvent(event: unknown): ExtensionEvent {
  const read = v.safeParse(ExtensionEvent, event);
  if (read.success) return read.output;
  throw new OvviError("bad_argument", "an event is a JSON object with hook_event_name and session_id");
}

export function agentEventOf(event: ExtensionEvent, conversation: string): AgentEvent | undefined {
  const state = STATES.get(event.hook_event_name);
  const text = event.error || event.message || event.last_assistant_message;
  return state && { session: event.session_id, cwd: event.cwd, conversation, state, text };
}
