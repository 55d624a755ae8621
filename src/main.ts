import { reportFailure } from "./cli/failure.ts";
import { isLocal, parseOptions } from "./client/options.ts";
import { runCall } from "./client/run-call.ts";
import { mayInheritPane } from "./protocol/agents.ts";
import { traitsOf } from "./protocol/traits.ts";

const words = process.argv.slice(2);
const { env } = process;
try {
  const options = parseOptions(words);
  // Every call pays for what loads here, so all but the plainest kind loads on demand.
  const needsMore = isLocal(options) || options.detach || traitsOf(options.argv[0]).answeredByClient;
  if (needsMore || mayInheritPane(env)) process.exit(await (await import("./cli/dispatch.ts")).dispatch(words, env));
  process.exit(await runCall(options, env));
} catch (error) {
  process.exit(await reportFailure(error, words, env));
}
