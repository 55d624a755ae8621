import { isLocalVerb } from "./cli/names.ts";
import { parseOptions } from "./client/options.ts";
import { runClient } from "./client/run.ts";
import { printAnswer } from "./client/stdio.ts";
import { errorAnswer } from "./protocol/answer.ts";
import { asOvviError } from "./protocol/errors.ts";
import { hasFlag } from "./protocol/request.ts";

const words = process.argv.slice(2);
try {
  const options = parseOptions(words);
  // Every call pays for what loads here, so all but the client loads on demand.
  const run = isLocalVerb(options.argv[0]) ? (await import("./cli/run.ts")).runLocalVerb : runClient;
  process.exit(await run(options, process.env));
} catch (error) {
  process.exit(printAnswer(errorAnswer(asOvviError(error), hasFlag(words, "--json"))));
}
