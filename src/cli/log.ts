import { print, STDERR, STDOUT } from "../client/stdio.ts";
import { stateFolder } from "../config/folders.ts";
import { connectAnyListener } from "../listener/control/socket.ts";
import { journalLine } from "../listener/journal-line.ts";
import { jsonLine } from "../protocol/answer.ts";
import { JOURNAL_ENTRIES, type JournalEntry } from "../store/journal.ts";
import { Store } from "../store/store.ts";
import { pointToListener } from "./elsewhere.ts";
import { defineVerb, wholeNumber } from "./verb.ts";

const WAIT_MS = 25_000;
const RETRY_MS = 500;

export const log = defineVerb({
  name: "log",
  summary: "Print the journal of requests and refusals",
  args: {
    follow: { type: "boolean", description: "Keep printing new entries, through restarts of the listener too" },
    from: { type: "string", valueHint: "n", description: "Start at the entry with this number" },
    refused: { type: "boolean", description: "Only those that did not succeed" },
    json: { type: "boolean", description: "Print one JSON object a line" },
  },
  async run({ follow, from, refused, json }, env) {
    const show = (entries: JournalEntry[]): boolean => {
      const wanted = entries.filter((entry) => !refused || entry.outcome !== "ok");
      return print(STDOUT, wanted.map((entry) => (json ? jsonLine(entry) : `${journalLine(entry)}\n`)).join(""));
    };
    let next = from === undefined ? 0 : wholeNumber("--from", from);
    pointToListener("log", env);
    // A sandbox that denies sockets would refuse the store too, with a less helpful cause.
    if (follow) (await connectAnyListener(stateFolder(env)))?.caller.close("done");
    // From the store itself, because the journal matters most when the listener has died.
    const store = Store.open(stateFolder(env));
    const past = store.journal.from(next, 2 * JOURNAL_ENTRIES);
    store.close();
    if (!show(past) || !follow) return 0;
    next = (past.at(-1)?.seq ?? next - 1) + 1;

    for (let told = false; ; await Bun.sleep(RETRY_MS)) {
      const control = await connectAnyListener(stateFolder(env));
      if (!control && !told) print(STDERR, "ovvi: no listener is running; waiting for one\n");
      told = !control;
      while (control) {
        const reply = await control.events.watch({ from: next, wait_ms: WAIT_MS }).catch(() => undefined);
        if (!reply) break;
        if (!show(reply.events)) return 0;
        next = reply.next;
      }
      control?.caller.close("done");
    }
  },
});
