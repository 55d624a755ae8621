import { print, STDOUT } from "../client/stdio.ts";
import { stateFolder } from "../config/folders.ts";
import { jsonLine } from "../protocol/answer.ts";
import { oneLine, printable } from "../protocol/text.ts";
import { INBOX_ENTRIES, type InboxEntry } from "../store/inbox.ts";
import { Store } from "../store/store.ts";
import { localTime, placeOf } from "./lines.ts";
import { defineVerb, JSON_FLAG } from "./verb.ts";

export const inbox = defineVerb({
  name: "inbox",
  summary: "List the notifications that agents have sent, the newest last",
  args: { json: JSON_FLAG },
  async run({ json }, env) {
    const store = Store.open(stateFolder(env));
    const notifications = store.inbox.latest(INBOX_ENTRIES);
    store.close();
    print(STDOUT, json ? jsonLine({ notifications }) : notifications.map(describe).join("") || "The inbox is empty.\n");
    return 0;
  },
});

function describe(entry: InboxEntry): string {
  const heading = oneLine(
    `${localTime(entry.time)}  ${entry.agent ? `${entry.agent} on ` : ""}${placeOf(entry)}  ${entry.title}`,
  );
  const body = entry.body ? entry.body.split(/\r?\n/).map((line) => `    ${printable(line)}\n`) : [];
  return `${heading}\n${body.join("")}`;
}
