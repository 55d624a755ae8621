import { print, STDOUT } from "../client/stdio.ts";
import { stateFolder } from "../config/folders.ts";
import { jsonLine } from "../protocol/answer.ts";
import { oneLine, printable, shellWord } from "../protocol/text.ts";
import { INBOX_ENTRIES, type InboxEntry } from "../store/inbox.ts";
import type { Question } from "../store/questions.ts";
import { Store } from "../store/store.ts";
import { localTime, placeOf } from "./lines.ts";
import { defineVerb, JSON_FLAG } from "./verb.ts";

export const inbox = defineVerb({
  name: "inbox",
  summary: "List agents' notifications, the newest last, and then their open questions",
  args: { json: JSON_FLAG },
  async run({ json }, env) {
    const store = Store.open(stateFolder(env));
    const notifications = store.inbox.latest(INBOX_ENTRIES);
    const questions = store.questions.open();
    store.close();
    const text = [...notifications.map(describe), ...questions.map(describeQuestion)].join("");
    print(
      STDOUT,
      json ? jsonLine({ notifications, questions: questions.map(listed) }) : text || "The inbox is empty.\n",
    );
    return 0;
  },
});

function describe(entry: InboxEntry): string {
  const heading = oneLine(
    `${localTime(entry.time)}  ${entry.agent ? `${entry.agent} on ` : ""}${placeOf(entry)}  ${entry.title}`,
  );
  return `${heading}\n${entry.body && indented(entry.body)}`;
}

function indented(text: string): string {
  return text
    .split(/\r?\n/)
    .map((line) => `    ${printable(line)}\n`)
    .join("");
}

function listed({ reply: _, deadline, ...rest }: Question): object {
  return { ...rest, deadline: new Date(deadline).toISOString() };
}

function describeQuestion({ id, time, source, question, choices, text }: Question): string {
  const answers = [...choices.map(shellWord), ...(text ? ["<text>"] : [])].join(" | ");
  return `${oneLine(`${localTime(time)}  ${source} asks:`)}\n${indented(question)}  ovvi answer ${id.slice(0, 8)} ${oneLine(answers)}\n`;
}
