import type { Options } from "../client/options.ts";
import { findCommand } from "../commands/command.ts";
import { commandHelp } from "../commands/help.ts";
import { COMMANDS } from "../commands/table.ts";

/** What this binary knows of the command that the words name. It throws if that is none. */
export function ownHelp({ argv }: Options): string {
  const [first = "", second] = argv.filter((word, at) => word !== "--help" && (at > 0 || word !== "help"));
  return commandHelp(COMMANDS.find(({ name }) => name === `${first} ${second}`) ?? findCommand(COMMANDS, first));
}
