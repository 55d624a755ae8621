import type { Journal } from "../../store/journal.ts";
import { type ControlApi, LONGEST_WAIT_MS } from "./contract.ts";

const EVENTS_PER_REPLY = 500;

export function journalEvents(journal: Journal): ControlApi["events"] {
  return {
    async watch({ from = journal.next(), wait_ms = 0 }, signal) {
      const deadline = performance.now() + Math.min(wait_ms, LONGEST_WAIT_MS);
      while (journal.next() <= Math.max(from, 1) && performance.now() < deadline && !signal?.aborted) {
        await journal.changes.next(signal, deadline - performance.now());
      }
      const events = journal.from(from, EVENTS_PER_REPLY);
      return { events, next: (events.at(-1)?.seq ?? from - 1) + 1 };
    },
  };
}
