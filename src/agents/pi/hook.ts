import type { AgentEvent } from "../event.ts";
import { agentEventOf, parseExtensionEvent } from "../extension-event.ts";

export const title = "pi";

export function read(json: string): AgentEvent | undefined {
  const event = parseExtensionEvent(json);
  return agentEventOf(event, event.transcript_path);
}
