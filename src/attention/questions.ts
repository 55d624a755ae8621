import { OvviError } from "../protocol/errors.ts";
import { shorten } from "../protocol/text.ts";
import type { Question, Questions } from "../store/questions.ts";

const OPEN_QUESTIONS_PER_MACHINE = 100;
const MAX_ANSWER_LENGTH = 20_000;
const SHORTEST_ID = 4;

export interface Answered {
  answer: string;
  pane: string;
}

export function pose(questions: Questions, question: Question): void {
  if (questions.get(question.id)) throw new OvviError("failed", "a question with this request's id is open already");
  if (
    questions.open().filter(({ machineId }) => machineId === question.machineId).length >= OPEN_QUESTIONS_PER_MACHINE
  ) {
    throw new OvviError(
      "rate_limited",
      `${OPEN_QUESTIONS_PER_MACHINE} questions from ${question.machine} are open already`,
    );
  }
  questions.put(question);
}

/** The question is withdrawn when `signal` aborts. */
export async function answerTo(questions: Questions, id: string, signal: AbortSignal): Promise<Answered> {
  for await (const _ of questions.changes.follow(signal)) if (questions.get(id)?.outcome !== undefined) break;
  const question = questions.get(id);
  if (typeof question?.outcome === "object") return { answer: question.outcome.answer, pane: question.pane };
  if (question?.outcome === "declined") throw new OvviError("declined", "the person dismissed the question");
  if (question) questions.put({ ...question, outcome: "withdrawn" });
  throw new OvviError("timeout", "the person did not answer in time");
}

/** The person's answer, or with null their dismissal. The first few characters of an id will do. */
export function answer(questions: Questions, id: string, text: string | null): { id: string; answer: string | null } {
  const wanted = id.toLowerCase();
  const [question, another] = questions
    .open()
    .filter((open) => wanted.length >= SHORTEST_ID && open.id.startsWith(wanted));
  if (!question) {
    throw new OvviError(
      "bad_argument",
      `no question ${shorten(id, 40)} is open; it may be answered or withdrawn (see \`ovvi inbox\`)`,
    );
  }
  if (another) throw new OvviError("bad_argument", `${id} begins the ids of several questions; give more of it`);
  const chosen = text === null ? null : fitted(question, text);
  questions.put({ ...question, outcome: chosen === null ? "declined" : { answer: chosen } });
  return { id: question.id, answer: chosen };
}

function fitted({ choices, text: free }: Question, text: string): string {
  if (choices.includes(text)) return text;
  if (!free) {
    const choice = choices.find((choice) => choice.toLowerCase() === text.trim().toLowerCase());
    if (choice !== undefined) return choice;
    throw new OvviError("bad_argument", `the answer must be one of: ${choices.join(", ")}`);
  }
  if (text.trim() === "") throw new OvviError("bad_argument", "the answer is empty");
  if (text.length > MAX_ANSWER_LENGTH) throw new OvviError("bad_argument", "an answer has at most 20,000 characters");
  return text;
}
