import type { Options } from "../client/options.ts";
import { findCommand } from "../commands/command.ts";
import { commandHelp } from "../commands/help.ts";
import { COMMANDS } from "../commands/table.ts";

/** Returns this binary's help for the command that the words name. Throws if there is no such command. */
export function ownHelp({ argv }: Options): string {
  const [first = "", second] = argv.filter((word, at) => word !== "--help" && (at > 0 || word !== "help"));
  return commandHelp(COMMANDS.find(({ name }) => name === `${first} ${second}`) ?? findCommand(COMMANDS, first));
}
