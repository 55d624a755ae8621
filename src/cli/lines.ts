import { print, STDOUT } from "../client/stdio.ts";
import { DESK } from "../protocol/pane.ts";
import { oneLine } from "../protocol/text.ts";
import type { JournalEntry } from "../store/journal.ts";

/** Local time, as `2026-03-01 14:05:09`. */
export function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace("T", " ");
}

export function placeOf({ machine, session, pane }: { machine: string; session: string; pane: string }): string {
  return `${machine} ${session === DESK || session === "" ? pane : `${session}/${pane}`}`;
}

export function journalLine(entry: JournalEntry): string {
  const outcome = entry.message ? `${entry.outcome}: ${entry.message}` : `${entry.outcome} (${entry.ms} ms)`;
  return oneLine(`${localTime(entry.time)}  #${entry.seq}  ${placeOf(entry)}  ${entry.command || "-"}  ${outcome}`);
}

export function printLines(lines: readonly (string | false | undefined)[]): void {
  print(STDOUT, lines.flatMap((line) => (line ? `${oneLine(line)}\n` : [])).join(""));
}
