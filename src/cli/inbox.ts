import { PENDING_KINDS, type PendingItem } from "../attention/kinds/table.ts";
import { PendingItems } from "../attention/pending-items.ts";
import { print, STDOUT } from "../client/stdio.ts";
import { stateFolder } from "../config/folders.ts";
import { machineAndPane } from "../listener/journal-line.ts";
import { jsonLine } from "../protocol/answer.ts";
import { oneLine, printable } from "../protocol/text.ts";
import type { InboxEntry } from "../store/inbox.ts";
import { Store } from "../store/store.ts";
import { localTime } from "../text/local-time.ts";
import { pointToListener } from "./elsewhere.ts";
import { defineVerb, JSON_FLAG } from "./verb.ts";

export const inbox = defineVerb({
  name: "inbox",
  summary: "List agents' notifications, the newest last, and then what waits for you",
  args: { json: JSON_FLAG },
  async run({ json }, env) {
    pointToListener("inbox", env);
    const store = Store.open(stateFolder(env));
    const notifications = store.inbox.all();
    const items = new PendingItems(store.pending).open();
    store.close();
    const pending = items.map(itemJson);
    const questions = items.filter(({ kind }) => kind === "question").map(itemJson);
    const text = [...notifications.map(describeNotification), ...items.map(describeItem)].join("");
    print(STDOUT, json ? jsonLine({ notifications, pending, questions }) : text || "The inbox is empty.\n");
    return 0;
  },
});

function describeNotification(entry: InboxEntry): string {
  // A tmux pane's id tells the person nothing.
  const inWords = entry.pane.startsWith("%") ? entry.source : null;
  const sender = inWords ?? `${entry.agent ? `${entry.agent} on ` : ""}${machineAndPane(entry)}`;
  const heading = oneLine(`${localTime(entry.time)}  ${sender}  ${entry.title}`);
  return `${heading}\n${entry.body && indented(entry.body)}`;
}

function indented(text: string): string {
  return text
    .split(/\r?\n/)
    .map((line) => `    ${printable(line)}\n`)
    .join("");
}

function itemJson({
  request: _,
  agentId: _agentId,
  late: _late,
  taken: _taken,
  payload,
  deadline,
  ...rest
}: PendingItem): object {
  return { ...payload, ...rest, deadline: new Date(deadline).toISOString() };
}

function describeItem({ id, time, source, kind, payload }: PendingItem): string {
  const { describe, byVerb } = PENDING_KINDS[kind];
  const { title, body } = describe(payload);
  const way = byVerb ? `ovvi answer ${id.slice(0, 8)} ${byVerb.usage(payload)}` : "It takes a click: ovvi window";
  const words = byVerb ? body : `${title}\n${body}`;
  return `${oneLine(`${localTime(time)}  ${source} asks:`)}\n${indented(words)}  ${oneLine(way)}\n`;
}
