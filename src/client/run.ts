import { OvviError } from "../protocol/errors.ts";
import { workingFolder } from "../protocol/launch.ts";
import { TAKE_DEADLINE_MS } from "../protocol/limits.ts";
import type { Environment } from "../protocol/paths.ts";
import { hasFlag } from "../protocol/request.ts";
import { sendsInput, traitsOf } from "../protocol/traits.ts";
import { Call } from "./call.ts";
import type { Options } from "./options.ts";
import { print, printAnswer, readInput, STDERR } from "./stdio.ts";

const SIGNAL_EXITS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;
/** After this long, a request has been either taken or refused. */
const HINT_MS = TAKE_DEADLINE_MS + 500;

/**
 * Carries a command line to a listener, prints the answer, and returns the exit code.
 * The code that every call runs keeps to loops and string methods. The first use of a regular expression, of
 * `Buffer.from`, or of an array method with a callback has to compile it, at about 0.1 ms each.
 */
export async function runClient(options: Options, env: Environment): Promise<number> {
  const { argv, pane, timeout } = options;
  const command = hasFlag(argv, "--help") ? "help" : argv[0];
  const { answeredByClient, hint } = traitsOf(command);
  if (answeredByClient) {
    if (options.detach) throw new OvviError("usage", `${command} sends no request, so it cannot be detached`);
    return (await import("./status.ts")).runStatus(options, env);
  }
  const input = command !== "help" && sendsInput(argv) ? await readInput() : undefined;
  const request = { cwd: workingFolder(env), argv, pane, timeout, input };
  if (options.detach) {
    const { detach, detachedAnswer } = await import("./detached.ts");
    return printAnswer(detachedAnswer(await detach(request, env), options.json));
  }

  let call: Call | undefined;
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"] as const) {
    process.on(signal, () => {
      call?.files.remove();
      process.exit(SIGNAL_EXITS[signal]);
    });
  }
  call = new Call(request, env);
  if (hint) setTimeout(() => process.stderr.isTTY && print(STDERR, `ovvi: ${hint}\n`), HINT_MS);
  return printAnswer(await call.answer());
}

/** Whether the command is detached and then waited for. Waiting needs a lock, which the client cannot take. */
export function isStanding({ argv, detach }: Options): boolean {
  return traitsOf(argv[0]).stands && !detach && !hasFlag(argv, "--help");
}

/** Whether a `-` in the command line stands for standard input, which must first be saved as a file. */
export function namesInput({ argv }: Options): boolean {
  return traitsOf(argv[0]).savesInput && hasFlag(argv, "-") && !hasFlag(argv, "--help");
}
