import { basename } from "node:path";
import * as v from "valibot";
import { OvviError } from "../protocol/errors.ts";
import { oneLine, shorten } from "../protocol/text.ts";
import type { AgentEvent } from "./event.ts";

const BODY_LENGTH = 200;
const PROJECT_LENGTH = 40;

const text = v.nullish(v.string(), "");

/** Claude Code and Codex give their hooks the same fields. */
const HookEvent = v.object({
  hook_event_name: v.string(),
  session_id: text,
  cwd: text,
  last_assistant_message: text,
  message: text,
  notification_type: text,
  tool_name: text,
  // Each tool has its own input, and only the shell's is of use here.
  tool_input: v.fallback(v.object({ description: text, command: text }), { description: "", command: "" }),
});

type HookEvent = v.InferOutput<typeof HookEvent>;

export interface HookNotification {
  title: string;
  body: string;
  /** The agent's folder. */
  cwd: string;
  /** The agent is held up until the person comes. */
  urgent: boolean;
}

export function parseHookEvent(json: string): HookEvent {
  const read = v.safeParse(v.pipe(v.string(), v.parseJson(), HookEvent), json);
  if (!read.success) {
    const field = v.getDotPath(read.issues[0]);
    throw new OvviError(
      "usage",
      `stdin is not a hook's event: ${field ? `${field} is not text` : "not a JSON object"}`,
    );
  }
  return read.output;
}

/** What to tell the person of an event. `agent` is its name in a sentence. */
export function notificationOf(agent: string, event: HookEvent): HookNotification {
  const project = brief(basename(event.cwd), PROJECT_LENGTH);
  const notification = (what: "finished" | "needs you", body: string): HookNotification => ({
    title: `${agent} ${what}${project && ` in ${project}`}`,
    body: brief(body, BODY_LENGTH),
    cwd: event.cwd.replaceAll("\0", "").slice(0, 4096),
    urgent: what === "needs you",
  });
  switch (event.hook_event_name) {
    case "Stop":
      return notification("finished", event.last_assistant_message);
    case "Notification":
      return notification("needs you", event.message);
    case "PermissionRequest":
      return notification(
        "needs you",
        event.tool_input.description || `Allow ${event.tool_input.command || event.tool_name}?`,
      );
    default:
      throw new OvviError("usage", "the event is not Stop, Notification or PermissionRequest");
  }
}

export function eventOf(event: HookEvent): AgentEvent {
  const { cwd, body, urgent } = notificationOf("", event);
  return { session: event.session_id, cwd, state: urgent ? "needs_you" : "done", text: body };
}

function brief(words: string, length: number): string {
  return shorten(oneLine(words.trim().replace(/\s+/g, " ")), length);
}
