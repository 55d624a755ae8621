import type { OvviError } from "../protocol/errors.ts";
import { DESK } from "../protocol/pane.ts";
import { oneLine, shorten } from "../protocol/text.ts";
import type { JournalEntry, NewJournalEntry } from "../store/journal.ts";
import { localTime } from "../text/local-time.ts";

export function machineAndPane({ machine, session, pane }: { machine: string; session: string; pane: string }): string {
  return `${machine} ${session === DESK || session === "" ? pane : `${session}/${pane}`}`;
}

export function journalEntry(
  id: string,
  { name: machine }: { name: string },
  { session, pane }: { session: string; pane: string },
  { command, error }: { command: string; error?: OvviError },
  ms: number,
): NewJournalEntry {
  const [outcome, message] = [error?.code ?? "ok", error ? shorten(error.message, 300) : null];
  return { id, machine, session, pane, command: shorten(command, 40), outcome, message, ms: Math.round(ms * 10) / 10 };
}

export function journalLine(entry: JournalEntry): string {
  const outcome = entry.message ? `${entry.outcome}: ${entry.message}` : `${entry.outcome} (${entry.ms} ms)`;
  return oneLine(
    `${localTime(entry.time)}  #${entry.seq}  ${machineAndPane(entry)}  ${entry.command || "-"}  ${outcome}`,
  );
}
