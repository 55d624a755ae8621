import type { AgentRecord } from "../store/agents.ts";
import type { AgentEvent } from "./event.ts";

/** The part of an agent's entry that its events change. */
export type AgentProgress = Pick<AgentRecord, "state" | "text" | "since" | "seen" | "told" | "calls">;

/** Returns an agent's progress after an event that happened at `time`. */
export function nextState(
  before: AgentProgress | undefined,
  event: Pick<AgentEvent, "text" | "reminder" | "call" | "ranTool"> & Pick<AgentProgress, "state">,
  time: number,
): AgentProgress {
  const { state, text, reminder, call, ranTool } = event;
  const fresh = { state, text, since: time, seen: false, told: false, calls: call ? [call] : [] };
  if (!before) return fresh;
  if (reminder && !before.calls.some((waiting) => waiting === ranTool)) return before;
  if (before.state === "needs_you") {
    // One dialog causes several events, and the event that names the call has the best text.
    if (state === "needs_you" && (!call || before.calls.includes(call)))
      return { ...before, text: before.text || text };
    if (state === "needs_you") return { ...fresh, calls: [...before.calls, ...fresh.calls] };
    const calls = before.calls.filter((waiting) => waiting !== ranTool);
    if (ranTool !== undefined && calls.length > 0) return { ...before, calls };
  }
  return state === "working" && before.state === "working" ? { ...before, text: text || before.text } : fresh;
}
