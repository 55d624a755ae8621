import { DESK } from "../protocol/pane.ts";
import { oneLine } from "../protocol/text.ts";
import type { JournalEntry } from "../store/journal.ts";
import { localTime } from "../text/local-time.ts";

export function machineAndPane({ machine, session, pane }: { machine: string; session: string; pane: string }): string {
  return `${machine} ${session === DESK || session === "" ? pane : `${session}/${pane}`}`;
}

export function journalLine(entry: JournalEntry): string {
  const outcome = entry.message ? `${entry.outcome}: ${entry.message}` : `${entry.outcome} (${entry.ms} ms)`;
  return oneLine(
    `${localTime(entry.time)}  #${entry.seq}  ${machineAndPane(entry)}  ${entry.command || "-"}  ${outcome}`,
  );
}
