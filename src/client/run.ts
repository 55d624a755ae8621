import type { Environment } from "../protocol/paths.ts";
import { hasFlag } from "../protocol/request.ts";
import { Call } from "./call.ts";
import type { Options } from "./options.ts";
import { printAnswer, readInput } from "./stdio.ts";

const SIGNAL_EXITS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;

/** Carries a command line to a listener and prints the answer. Gives the exit code. */
export async function runClient(options: Options, env: Environment): Promise<number> {
  const { argv, pane, timeout } = options;
  const command = hasFlag(argv, "--help") ? "help" : argv[0];
  if (command === "status") return (await import("./status.ts")).runStatus(options, env);
  const input = command === "copy" ? await readInput() : undefined;

  let call: Call | undefined;
  for (const [signal, code] of Object.entries(SIGNAL_EXITS)) {
    process.on(signal, () => {
      call?.letter.remove();
      process.exit(code);
    });
  }
  call = new Call({ cwd: process.cwd(), argv, pane, timeout, input }, env);
  return printAnswer(await call.answer());
}
