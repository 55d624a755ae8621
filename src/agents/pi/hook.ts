import type { AgentEvent } from "../event.ts";
import { agentEventOf, parseExtensionEvent } from "../extension-event.ts";

export const title = "pi";

export function read(given: unknown): AgentEvent | undefined {
  const event = parseExtensionEvent(given);
  return agentEventOf(event, event.transcript_path);
}
