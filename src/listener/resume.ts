import { answerTo } from "../attention/questions.ts";
import { answerText } from "../commands/ask.ts";
import type { Machine } from "../machine/machine.ts";
import { errorAnswer, jsonLine, successAnswer } from "../protocol/answer.ts";
import { asOvviError } from "../protocol/errors.ts";
import type { Question, Questions } from "../store/questions.ts";
import { whileAwaited } from "./deadline.ts";
import type { Outcome } from "./run-request.ts";

/** Goes on with an `ask` that an earlier run of the listener took. */
export async function resume(question: Question, questions: Questions, machine: Machine): Promise<Outcome> {
  const { id, deadline, reply } = question;
  const { mailbox, json } = reply;
  try {
    const result = await whileAwaited(machine, { mailbox, id }, deadline, (signal) => answerTo(questions, id, signal));
    return { command: "ask", json, answer: successAnswer(json ? jsonLine(result) : answerText(result)) };
  } catch (thrown) {
    const error = asOvviError(thrown);
    return { command: "ask", json, answer: errorAnswer(error, json), error };
  }
}
