import { collect } from "../client/detached.ts";
import { printAnswer } from "../client/stdio.ts";
import { ASK_TIMEOUT_S } from "../protocol/limits.ts";
import { defineVerb, wholeNumber } from "./verb.ts";

export const wait = defineVerb({
  name: "wait",
  summary: "Collect the answer to a request that was made with --detach",
  args: {
    id: { type: "positional", required: true, description: "What --detach printed" },
    timeout: {
      type: "string",
      valueHint: "seconds",
      description: "How long to wait; 120 by default. The request outlasts it",
    },
    json: { type: "boolean", description: "Print its own errors as JSON. The answer has the form that was asked for" },
  },
  async run({ id, timeout }, env) {
    return printAnswer(
      await collect(id, timeout === undefined ? ASK_TIMEOUT_S : wholeNumber("--timeout", timeout), env),
    );
  },
});
