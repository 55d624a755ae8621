/** Matches the types of the records that `runningSubagents` reads. */
export const SUBAGENT_RECORDS = "subagent\\.(started|completed|failed)|session\\.resume";

/** Counts the subagents that have started and not ended. None outlasts its process. */
export function runningSubagents(records: readonly Record<string, unknown>[]): number {
  const running = new Set<unknown>();
  for (const { type, agentId } of records) {
    if (type === "session.resume") running.clear();
    else if (type === "subagent.started") running.add(agentId);
    else if (type === "subagent.completed" || type === "subagent.failed") running.delete(agentId);
  }
  return running.size;
}
