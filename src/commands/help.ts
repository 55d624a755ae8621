import { columns } from "../protocol/text.ts";
import { optional, wordsArgument } from "./arguments.ts";
import { defineCommand, findCommand, listed } from "./command.ts";

export const SYNOPSIS = "ovvi [--pane <pane>] [--timeout <seconds>] [--detach] <command> [<args>] [--json]";

interface Entry {
  name: string;
  usage: string;
  summary: string;
}
type HelpResult = { commands: Entry[] } | (Entry & { help: string });

export function commandList(entries: readonly (Entry & { unlisted?: boolean })[]): string {
  return columns(
    listed(entries).map(({ usage, summary }) => [usage, summary]),
    "  ",
  );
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
    return `usage: ovvi ${result.usage}\n\n${result.summary}.\n${result.help}\n`;
  },
});
