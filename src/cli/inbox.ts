import { pause } from "../async/abort.ts";
import { PENDING_KINDS, type PendingItem } from "../attention/kinds/table.ts";
import { PendingItems } from "../attention/pending-items.ts";
import { print, STDOUT } from "../client/stdio.ts";
import { stateFolder } from "../config/folders.ts";
import type { ControlApi } from "../listener/control/contract.ts";
import { connectControl } from "../listener/control/socket.ts";
import { machineAndPane } from "../listener/journal-line.ts";
import { jsonLine } from "../protocol/answer.ts";
import type { Environment } from "../protocol/paths.ts";
import { oneLine, printable } from "../protocol/text.ts";
import type { InboxEntry } from "../store/inbox.ts";
import { Store } from "../store/store.ts";
import { localTime } from "../text/local-time.ts";
import { pointToListener } from "./elsewhere.ts";
import { defineVerb, JSON_FLAG } from "./verb.ts";

const LISTENER_MS = 1000;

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
    const missed = await missedQuestions(env);
    const late = missed.map(({ id, time, source, ...payload }) =>
      describeItem({ id, time, source, kind: "question", payload }, "asked, and has stopped waiting"),
    );
    const text = [...notifications.map(describeNotification), ...late, ...items.map((item) => describeItem(item))].join(
      "",
    );
    print(STDOUT, json ? jsonLine({ notifications, pending, questions, missed }) : text || "The inbox is empty.\n");
    return 0;
  },
});

/** Missed questions are on their machines, so only a listener that runs can list them. */
async function missedQuestions(env: Environment): ReturnType<ControlApi["questions"]["missed"]> {
  const asked = connectControl(stateFolder(env)).then((control) => control?.questions.missed({}) ?? []);
  return Promise.race([asked.catch(() => []), pause(LISTENER_MS).then(() => [])]);
}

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

function describeItem(
  { id, time, source, kind, payload }: Pick<PendingItem, "id" | "time" | "source" | "kind" | "payload">,
  verb = "asks",
): string {
  const { describe, byVerb } = PENDING_KINDS[kind];
  const { title, body } = describe(payload);
  const way = byVerb ? `ovvi answer ${id.slice(0, 8)} ${byVerb.usage(payload)}` : "It takes a click: ovvi window";
  const words = byVerb ? body : `${title}\n${body}`;
  return `${oneLine(`${localTime(time)}  ${source} ${verb}:`)}\n${indented(words)}  ${oneLine(way)}\n`;
}
