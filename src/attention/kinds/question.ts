import * as v from "valibot";
import { OvviError } from "../../protocol/errors.ts";
import { printable, shellWord } from "../../protocol/text.ts";
import type { PendingKind } from "../kind.ts";

const MAX_ANSWER_LENGTH = 20_000;

const Question = v.object({
  question: v.string(),
  choices: v.array(v.string()),
  /** Whether the answer may be free text. */
  text: v.boolean(),
});
type Question = v.InferOutput<typeof Question>;

export const question: PendingKind<Question, string> = {
  payload: Question,
  answer: v.string(),
  shared: true,
  describe: ({ question }) => ({ title: "Question", body: question }),
  refusals: { declined: "the person dismissed the question", timeout: "the person did not answer in time" },
  accept({ choices, text: free }, text) {
    if (choices.includes(text)) return text;
    if (!free) {
      const choice = choices.find((choice) => choice.toLowerCase() === text.trim().toLowerCase());
      if (choice !== undefined) return choice;
      throw new OvviError("bad_argument", `the answer must be one of: ${choices.join(", ")}`);
    }
    if (text.trim() === "") throw new OvviError("bad_argument", "the answer is empty");
    if (text.length > MAX_ANSWER_LENGTH) throw new OvviError("bad_argument", "an answer has at most 20,000 characters");
    return text;
  },
  byVerb: {
    usage: ({ choices, text }) => [...choices.map(shellWord), ...(text ? ["<text>"] : [])].join(" | "),
    parse: (text) => text,
  },
  printed: (answer, { pane }) => ({ result: { answer, pane }, text: `${printable(answer)}\n` }),
};
