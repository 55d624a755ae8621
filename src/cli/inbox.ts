import { pause } from "../async/abort.ts";
import { PENDING_KINDS, type PendingItem } from "../attention/kinds/table.ts";
import { PendingItems } from "../attention/pending-items.ts";
import { print, STDOUT } from "../client/stdio.ts";
import { stateFolder } from "../config/folders.ts";
import type { ControlApi } from "../listener/control/contract.ts";
import { connectControl } from "../listener/control/socket.ts";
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
    const ids = [...new Set(items.flatMap(({ agentId }) => agentId ?? []))];
    const [missed = [], names = {}] = await Promise.all([
      fromListener(env, (control) => control.questions.missed({})),
      json ? undefined : fromListener(env, (control) => control.agents.names({ ids })),
    ]);
    const open = items.map((item) => describeItem({ ...item, source: names[item.agentId ?? ""] ?? item.source }));
    const late = missed.map(({ id, time, source, ...payload }) =>
      describeItem({ id, time, source, kind: "question", payload }, "asked, and has stopped waiting"),
    );
    const text = [...notifications.map(describeNotification), ...late, ...open].join("");
    print(STDOUT, json ? jsonLine({ notifications, pending, questions, missed }) : text || "The inbox is empty.\n");
    return 0;
  },
});

/** Missed questions and agents' names are on their machines, so only a listener that runs can tell them. */
function fromListener<Result>(
  env: Environment,
  ask: (control: ControlApi) => Promise<Result>,
): Promise<Result | undefined> {
  const asked = connectControl(stateFolder(env)).then((control) => control && ask(control));
  return Promise.race([asked.catch(() => undefined), pause(LISTENER_MS).then(() => undefined)]);
}

function describeNotification(entry: InboxEntry): string {
  const sender = entry.source ?? `${entry.agent ? `${entry.agent} on ` : ""}${entry.machine}`;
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
