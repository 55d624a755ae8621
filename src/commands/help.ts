import { optional, wordsArgument } from "./arguments.ts";
import { defineCommand, findCommand, listed } from "./command.ts";

export const SYNOPSIS = "ovvi [--pane <pane>] [--timeout <seconds>] [--detach] <command> [<args>] [--json]";

/** A longer usage gets a line of its own. */
const USAGE_WIDTH = 26;

interface HelpEntry {
  name: string;
  usage: string;
  summary: string;
}
type HelpResult = { commands: HelpEntry[] } | (HelpEntry & { help: string });

export function commandList(entries: readonly (HelpEntry & { unlisted?: boolean })[]): string {
  const line = ({ usage, summary }: HelpEntry): string =>
    `  ${usage.length < USAGE_WIDTH ? usage.padEnd(USAGE_WIDTH) : `${usage}\n  ${" ".repeat(USAGE_WIDTH)}`} ${summary}\n`;
  return listed(entries).map(line).join("");
}

export function commandHelp({ usage, summary, help }: HelpEntry & { help: string }): string {
  return `usage: ovvi ${usage}\n\n${summary}.\n${help}\n`;
}

export const help = defineCommand({
  name: "help",
  summary: "List the commands, or explain one",
  details: "The list is the listener's own, so it has exactly what works.",
  readOnly: true,
  args: { command: optional(wordsArgument("The command to explain")) },
  run({ args, commands }): HelpResult {
    if (args.command === undefined)
      return { commands: listed(commands).map(({ name, usage, summary }) => ({ name, usage, summary })) };
    const { name, usage, summary, help } = findCommand(commands, args.command.join(" "));
    return { name, usage, summary, help };
  },
  text(result) {
    if ("commands" in result)
      return `usage: ${SYNOPSIS}\n\n${commandList(result.commands)}\n\`ovvi help <command>\` tells more.\n`;
    return commandHelp(result);
  },
});
