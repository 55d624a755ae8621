import { workingFolder } from "../protocol/launch.ts";
import { TAKE_DEADLINE_MS } from "../protocol/limits.ts";
import type { Environment } from "../protocol/paths.ts";
import { sendsInput, traitsOf } from "../protocol/traits.ts";
import { Call, type OutgoingRequest } from "./call.ts";
import { commandOf, type Options } from "./options.ts";
import { print, printAnswer, readInput, STDERR } from "./stdio.ts";

const SIGNAL_EXITS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;
/** After this long, a request has been either taken or refused. */
const HINT_MS = TAKE_DEADLINE_MS + 500;

/**
 * Carries a command line to a listener, prints the answer, and returns the exit code.
 * The code that every call runs keeps to loops and string methods. The first use of a regular expression, of
 * `Buffer.from`, or of an array method with a callback has to compile it, at about 0.1 ms each.
 */
export async function runCall(options: Options, env: Environment): Promise<number> {
  const request = await requestOf(options, env);
  let call: Call | undefined;
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"] as const) {
    process.on(signal, () => {
      call?.files.remove();
      process.exit(SIGNAL_EXITS[signal]);
    });
  }
  call = new Call(request, env);
  const { hint } = traitsOf(commandOf(options));
  if (hint) setTimeout(() => process.stderr.isTTY && print(STDERR, `ovvi: ${hint}\n`), HINT_MS);
  return printAnswer(await call.answer());
}

export async function requestOf(options: Options, env: Environment): Promise<OutgoingRequest> {
  const { argv, pane, timeout } = options;
  const input = commandOf(options) !== "help" && sendsInput(argv) ? await readInput() : undefined;
  return { cwd: workingFolder(env), argv, pane, timeout, input };
}
