import { type HookNotification, notificationOf, parseHookEvent } from "../hook-event.ts";

export function readHook(json: string): HookNotification {
  return notificationOf("Codex", parseHookEvent(json));
}
