import type { Notification } from "../../attention/notification.ts";
import type { Subject } from "../../attention/subject.ts";
import type { Machine } from "../../machine/machine.ts";
import { MESSAGE_WORDS } from "../../protocol/message-state.ts";
import { brief } from "../../protocol/text.ts";
import { fullName } from "../naming.ts";
import type { Agents } from "../registry.ts";
import type { Outboxes } from "./outboxes.ts";
import { recipientId } from "./recipient.ts";
import { recipientWords } from "./views.ts";

const BODY_LENGTH = 200;

/** The person may have left after Send, so they are told of a message that has come back. */
export function messageSubjects({ id: machineId, name }: Machine, outboxes: Outboxes, agents: Agents): Subject[] {
  return outboxes.all().flatMap(({ id, machine, state, by, to, text, why = "" }): Subject | [] => {
    if (machine !== machineId || by === "person" || (state !== "returned" && state !== "unsure")) return [];
    const [key, source] = [`message ${id}`, `${to.program} on ${name}`];
    const sender = { machineId, machine: name, session: "", pane: "", agent: null, confined: false, source };
    const title = `${MESSAGE_WORDS[state]}: your message to ${recipientWords(to)}`;
    const body = `${brief(why, BODY_LENGTH)}\n${brief(text, BODY_LENGTH)}`;
    const notification = { reason: "report", sender, key, topic: key, title, body } as const;
    async function worded(): Promise<Notification> {
      const agent = await agents.named(recipientId(machineId, to));
      return { ...notification, sender: { ...sender, source: agent ? fullName(agent, agents.all()) : source } };
    }
    return { key, since: Date.now(), notification, worded };
  });
}
