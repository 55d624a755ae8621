import type { AgentEvent } from "../event.ts";
import { eventOf, type HookNotification, notificationOf, parseHookEvent } from "../hook-event.ts";

export function readHook(json: string): HookNotification {
  return notificationOf("Codex", parseHookEvent(json));
}

export const title = "Codex";

export function read(json: string): AgentEvent {
  return eventOf(parseHookEvent(json));
}
