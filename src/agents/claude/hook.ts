import type { AgentEvent } from "../event.ts";
import { eventOf, type HookNotification, notificationOf, parseHookEvent } from "../hook-event.ts";

/** The types of notification that ask nothing of the person. */
const ASKS_NOTHING = ["auth_success", "elicitation_complete", "elicitation_response"];

export function readHook(json: string): HookNotification | undefined {
  const event = parseHookEvent(json);
  return ASKS_NOTHING.includes(event.notification_type) ? undefined : notificationOf("Claude", event);
}

export const title = "Claude";

export function read(json: string): AgentEvent {
  return eventOf(parseHookEvent(json));
}
