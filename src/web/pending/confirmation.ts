import type { Decision } from "../../attention/kinds/permission.ts";
import type { PendingItem } from "../../attention/kinds/table.ts";
import { shorten } from "../../protocol/text.ts";
import { nameHidden } from "../text/hidden.ts";

const LENGTH = 120;

/**
 * Says what the person has answered, once its machine has taken the answer. A `late` one has only been stored as a
 * message, whose own state says how far it has come.
 */
export function confirmation(item: PendingItem, answer: unknown, late: boolean): string {
  const brief = (text: string): string => nameHidden(shorten(text.trim().replace(/\s+/g, " "), LENGTH));
  if (item.kind === "permission") {
    const decision = answer as Decision | null;
    const subject = brief(item.payload.summary);
    if (!decision) return `Left to the terminal: ${subject}`;
    if (decision.behavior === "deny")
      return `Sent. Denied${decision.message.trim() && " with your reason"}: ${subject}`;
    if (decision.answers) return `Sent. Answered: ${brief(Object.values(decision.answers).join("; "))}`;
    return `Sent. Allowed${decision.always === undefined ? "" : " always"}: ${subject}`;
  }
  if (answer === null) return item.kind === "question" ? `Dismissed: ${brief(item.payload.question)}` : "Declined.";
  if (item.kind === "question")
    return `${late ? "Your answer goes as a message" : "Sent. Answered"}: ${brief(String(answer))}`;
  if (item.kind === "consent") return `Agreed: ${brief(item.payload.title)}`;
  if (item.kind === "forward") return `Agreed to forward ${item.payload.ports.join(", ")}.`;
  return answer === "opened" ? "Opened." : "Copied.";
}
