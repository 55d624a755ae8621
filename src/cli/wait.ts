import { print, STDERR, STDOUT } from "../client/stdio.ts";
import { collect } from "../collect/collect.ts";
import type { Answer } from "../protocol/answer.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import { ASK_TIMEOUT_S } from "../protocol/limits.ts";
import type { Environment } from "../protocol/paths.ts";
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
    const seconds = timeout === undefined ? ASK_TIMEOUT_S : wholeNumber("--timeout", timeout);
    return printCollected(id, seconds, env);
  },
});

/** Prints a detached request's answer, and returns its exit code. */
export async function printCollected(id: string, seconds: number, env: Environment): Promise<number> {
  return (await collect(id, seconds, env, (answer) => printWhole(answer, id))).code;
}

function printWhole({ stdout, stderr }: Answer, id: string): void {
  let fault = "its reader has gone";
  try {
    if (print(STDOUT, stdout) && print(STDERR, stderr)) return;
  } catch (error) {
    fault = messageOf(error);
  }
  throw new OvviError("failed", `cannot print the answer (${fault}); it is kept, so run \`ovvi wait ${id}\` again`);
}
