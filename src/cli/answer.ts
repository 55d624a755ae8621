import { isIdStart, PendingItems } from "../attention/pending-items.ts";
import { print, STDOUT } from "../client/stdio.ts";
import { stateFolder } from "../config/folders.ts";
import type { Answered } from "../listener/control/contract.ts";
import { connectControl } from "../listener/control/socket.ts";
import { agentVariable } from "../protocol/agents.ts";
import { jsonLine } from "../protocol/answer.ts";
import { OvviError } from "../protocol/errors.ts";
import { hasUnsent } from "../review/notes.ts";
import { Store } from "../store/store.ts";
import { pointToListener } from "./elsewhere.ts";
import { defineVerb, JSON_FLAG } from "./verb.ts";

export const answer = defineVerb({
  name: "answer",
  summary: "Answer an agent's question, from those that `ovvi inbox` lists",
  args: {
    id: { type: "positional", required: true, description: "The question's id, or its first characters" },
    text: { type: "positional", required: false, description: "One of its choices, or any text if it takes that" },
    dismiss: { type: "boolean", description: "Decline to answer" },
    json: JSON_FLAG,
  },
  async run({ id, text = null, dismiss = false, json }, env) {
    if (dismiss === (text !== null)) throw new OvviError("usage", "give either an answer or --dismiss");
    const variable = agentVariable(env);
    if (variable) {
      const advice = "The person answers in the window, or in a terminal of their own";
      throw new OvviError(
        "failed",
        `only the person may answer, and ${variable} shows that an agent runs this. ${advice}`,
      );
    }
    pointToListener("answer", env);
    const control = await connectControl(stateFolder(env));
    const { sent, withTyped, ...given } = control
      ? await control.questions.answer({ id, text })
      : keepAnswer(Store.open(stateFolder(env)), id, text);
    const what = withTyped ? ", with what you had typed in the window" : "";
    const told = sent
      ? `Sent${what}.\n`
      : `Kept${what}. It is sent once ${control ? "its machine can take it" : "the listener runs again"}.\n`;
    print(STDOUT, json ? jsonLine(given) : told);
    return 0;
  },
});

/** Leaves the answer in the store, for the listener's next run. */
function keepAnswer(store: Store, id: string, text: string | null): Answered {
  const pending = new PendingItems(store.pending);
  const item = pending.open().find((open) => isIdStart(id, open.id));
  const scope = text !== null && item?.kind === "review" && item.payload.scope;
  if (scope && hasUnsent(store.reviews, store.drafts, scope))
    throw new OvviError("no_ovvi", "you have typed comments or a note on that review; start the listener to send them");
  return { ...pending.answerByVerb(id, text), sent: false };
}
