import { ADAPTERS, callerEnvironment } from "../agents/table.ts";
import { parseHookCommand, runHook } from "../client/hook.ts";
import { isLocal, parseOptions } from "../client/options.ts";
import { runClient } from "../client/run.ts";
import type { Environment } from "../protocol/paths.ts";
import { isLocalVerb } from "../protocol/verbs.ts";
import { reportFailure } from "./failure.ts";

/** Runs any command line, and returns the exit code. Every hook pays for what loads here, so the verbs load on demand. */
export async function dispatch(words: readonly string[], env: Environment): Promise<number> {
  try {
    const hook = parseHookCommand(words);
    if (hook) return await runHook({ ...hook, reporter: ADAPTERS[hook.agent].reporter }, env);
    const options = parseOptions(words);
    const run = isLocal(options) ? (await import("./run.ts")).runLocalVerb : runClient;
    return await run(options, isLocalVerb(options.argv[0]) ? env : callerEnvironment(env));
  } catch (error) {
    return reportFailure(error, words, env);
  }
}
