import { OvviError } from "../protocol/errors.ts";
import { flag, listOption, textArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";

const [MAX_QUESTION, MAX_CHOICE, MAX_CHOICES] = [4000, 200, 20];

export const ask = defineCommand({
  name: "ask",
  tool: { core: true, preAllowed: true },
  summary: "Ask the person a question, and print their answer",
  details:
    "With neither option, the choices are yes and no. It waits 120 s unless --timeout says otherwise; with --detach it\nstands for 24 hours, and `ovvi wait <id>` collects the answer. A question that is dismissed is `declined`.",
  args: {
    question: textArgument("What to ask"),
    choice: { ...listOption("An answer to offer; give it once for each"), placeholder: "text" },
    text: flag("Take any text as the answer"),
  },
  run({ args: { question, choice, text }, leaveOpen }): object {
    if ([question, ...choice].some((words) => words.trim() === "")) {
      throw new OvviError("bad_argument", "the question or a choice is empty");
    }
    if (
      question.length > MAX_QUESTION ||
      choice.length > MAX_CHOICES ||
      choice.some(({ length }) => length > MAX_CHOICE)
    ) {
      const limits = `${MAX_QUESTION} characters, and ${MAX_CHOICES} choices of ${MAX_CHOICE}`;
      throw new OvviError("bad_argument", `a question has at most ${limits}`);
    }
    const choices = choice.length > 0 || text ? [...new Set(choice)] : ["yes", "no"];
    return leaveOpen("question", { question, choices, text });
  },
});
