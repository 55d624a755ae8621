// A stand-in for herdr, client and server in one. behaviour.test.ts holds it to the real program.
import { runCommand, takeValue, UsageError } from "./cli/commands.ts";
import { pathsFor, release } from "./paths.ts";

async function main(args: string[]): Promise<number> {
  const session = takeValue(args, "--session");
  if (session !== undefined && !/^[\w.-]+$/.test(session)) throw new UsageError(`bad session name: ${session}`);
  const paths = pathsFor(process.env, session);

  if (args[0] === "--version" || args[0] === "-V") {
    console.log(`herdr ${release.version}`);
    return 0;
  }
  if (args[0] === "server" && args.length === 1) return (await import("./server/serve.ts")).serve(paths, process.env);
  if (args[0] === "terminal") return (await import("./cli/stream.ts")).streamTerminal(paths, args.slice(1));
  return runCommand(paths, args);
}

process.exit(
  await main(process.argv.slice(2)).catch((error) => {
    if (!(error instanceof UsageError)) throw error;
    console.error(`error: ${error.message}`);
    return 2;
  }),
);
