import { parseOptions } from "../client/options.ts";
import { printError } from "../client/stdio.ts";
import { codeOf } from "../protocol/errors.ts";
import type { Environment } from "../protocol/paths.ts";
import { isLocalVerb } from "../protocol/verbs.ts";

/** Prints the error, unless the command can be answered with no listener, and returns the exit code. */
export async function reportFailure(error: unknown, words: readonly string[], env: Environment): Promise<number> {
  const code = codeOf(error);
  const options = code === "no_herdr" || code === "no_ovvi" ? parseOptions(words) : undefined;
  // A program that asks for JSON wants to know what a listener offers.
  const mayAnswer = options && !options.json && !isLocalVerb(options.argv[0]);
  const exit = mayAnswer ? await (await import("./run.ts")).answerAlone(options, env) : undefined;
  return exit ?? printError(error, words);
}
