import { type Command, listed } from "../commands/command.ts";
import { COMMANDS } from "../commands/table.ts";

/** The one tool that is not a command. It is a core tool, and pre-allowed. */
export const WAIT_TOOL = "wait";

export function toolName({ name }: Command): string {
  return name.replaceAll(" ", "_");
}

export function preAllowedTools(): string[] {
  const commands = listed(COMMANDS).filter(({ tool }) => tool.preAllowed);
  return [...commands.map(toolName), WAIT_TOOL];
}
