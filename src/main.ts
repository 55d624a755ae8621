import { ADAPTERS, callerEnvironment } from "./agents/table.ts";
import { parseHookCommand, runHook } from "./client/hook.ts";
import { parseOptions } from "./client/options.ts";
import { isStanding, namesInput, runClient } from "./client/run.ts";
import { printError } from "./client/stdio.ts";
import { codeOf } from "./protocol/errors.ts";
import { isLocalVerb } from "./protocol/verbs.ts";

const words = process.argv.slice(2);
try {
  const hook = parseHookCommand(words);
  if (hook) process.exit(await runHook({ ...hook, reporter: ADAPTERS[hook.agent].reporter }, process.env));
  const options = parseOptions(words);
  // Every call pays for what loads here, so everything except the client loads on demand.
  const isVerb = isLocalVerb(options.argv[0]);
  const isLocal = isVerb || isStanding(options) || namesInput(options);
  const run = isLocal ? (await import("./cli/run.ts")).runLocalVerb : runClient;
  process.exit(await run(options, isVerb ? process.env : callerEnvironment(process.env)));
} catch (error) {
  const code = codeOf(error);
  const options = code === "no_herdr" || code === "no_ovvi" ? parseOptions(words) : undefined;
  // A program that asks for JSON wants to know what a listener offers.
  if (options && !options.json && !isLocalVerb(options.argv[0])) {
    const exit = await (await import("./cli/run.ts")).answerAlone(options, process.env);
    if (exit !== undefined) process.exit(exit);
  }
  process.exit(printError(error, words));
}
