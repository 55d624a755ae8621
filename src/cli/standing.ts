import { detach } from "../client/detached.ts";
import type { Options } from "../client/options.ts";
import { print, STDERR } from "../client/stdio.ts";
import { workingFolder } from "../protocol/launch.ts";
import type { Environment } from "../protocol/paths.ts";
import { traitsOf } from "../protocol/traits.ts";
import { printCollected } from "./wait.ts";

/** A request that has not been refused after this long is waiting for the person. */
const HINT_MS = 1500;

/** Detaches a command and waits for it. An agent's tool may kill this process, so it soon prints how to resume. */
export async function runStanding({ argv, pane, timeout }: Options, env: Environment): Promise<number> {
  const { id } = await detach({ cwd: workingFolder(env), argv, pane }, env);
  const hint = `ovvi: waiting for the person; if this is cut short, \`ovvi wait ${id}\` collects the answer\n`;
  setTimeout(() => print(STDERR, hint), HINT_MS);
  return printCollected(id, timeout ?? traitsOf(argv[0]).timeout, env);
}
