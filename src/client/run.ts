import { OvviError } from "../protocol/errors.ts";
import type { Environment } from "../protocol/paths.ts";
import { traitsOf } from "../protocol/traits.ts";
import { detach, detachedAnswer } from "./detached.ts";
import { commandOf, type Options } from "./options.ts";
import { requestOf, runCall } from "./run-call.ts";
import { runStatus } from "./status.ts";
import { printAnswer } from "./stdio.ts";

/** Runs a command as a call, detached, or in the client alone, and returns the exit code. */
export async function runClient(options: Options, env: Environment): Promise<number> {
  const command = commandOf(options);
  if (traitsOf(command).answeredByClient) {
    if (options.detach) throw new OvviError("usage", `${command} sends no request, so it cannot be detached`);
    return runStatus(options, env);
  }
  if (!options.detach) return runCall(options, env);
  return printAnswer(detachedAnswer(await detach(await requestOf(options, env), env), options.json));
}
