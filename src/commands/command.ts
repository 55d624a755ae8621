import { fieldLines } from "../protocol/answer.ts";
import { OvviError } from "../protocol/errors.ts";
import { columns, shorten } from "../protocol/text.ts";
import { LOCAL_VERBS } from "../protocol/verbs.ts";
import type { Argument } from "./arguments.ts";
import type { CommandContext } from "./context.ts";
import type { CommandDescription } from "./description.ts";
import { nearest } from "./nearest.ts";
import { argumentUsage, type Declared, parseWords, usageOf } from "./parse.ts";

type Values<Args extends Declared> = { [Key in keyof Args]: Args[Key] extends Argument<infer Value> ? Value : never };

/** The result of a command whose request stays open. Whichever listener the person answers on prints the answer. */
export const LEFT_OPEN: object = Object.freeze({});

/** How a command is offered as an MCP tool. Each trait is false by default. */
interface ToolTraits {
  /** `ovvi mcp --core` serves the tool. */
  core?: boolean;
  /** `ovvi setup` lets an agent call the tool without asking. */
  preAllowed?: boolean;
  /** The tool can overwrite something of the person's. */
  destructive?: boolean;
  /** A second call like the first changes nothing more. */
  idempotent?: boolean;
  /** The tool can reach beyond the person's own machines. */
  openWorld?: boolean;
}

interface CommandDeclaration<Args extends Declared, Result extends object> {
  name: string;
  summary: string;
  /** What a caller needs beyond the summary and the arguments. */
  details: string;
  /** The command is for ovvi's own use. It runs like any other, but no list names it. */
  unlisted?: boolean;
  /** The command changes nothing and shows the person nothing. */
  readOnly?: boolean;
  tool?: ToolTraits;
  args: Args;
  run(context: CommandContext & { args: Values<Args> }): Result | Promise<Result>;
  /** Formats the output without `--json`. The default is sorted `name: value` lines. */
  text?(result: Result): string;
  /** Whether to leave the result out of the journal, where such frequent results would push out all others. */
  routine?(result: Result): boolean;
}

export interface Command extends CommandDescription {
  tool: ToolTraits;
  args: Declared;
  run(words: readonly string[], context: CommandContext): Promise<{ result: object; text: string; routine?: boolean }>;
}

export function defineCommand<Args extends Declared, Result extends object>(
  declaration: CommandDeclaration<Args, Result>,
): Command {
  const { name, summary, details, unlisted = false, readOnly = false, args, run, text = fieldLines } = declaration;
  const usage = usageOf(name, args);
  const rows = Object.entries(args).map(([key, argument]) => [argumentUsage(key, argument), argument.about]);
  return {
    name,
    usage,
    summary,
    details,
    unlisted,
    readOnly,
    tool: declaration.tool ?? {},
    args,
    help: `${details}\n\n${columns(rows, "  ")}`.trimEnd(),
    async run(words, context) {
      const given = parseWords(words, args, usage);
      const values: Record<string, unknown> = {};
      for (const [key, argument] of Object.entries(args))
        values[key] = await argument.resolve(given.get(key) ?? [], context);
      context.checkCaller();
      const result = await run({ ...context, args: values as Values<Args> });
      return { result, text: text(result), routine: declaration.routine?.(result) };
    },
  };
}

export function listed<Entry extends { name: string; unlisted?: boolean }>(commands: readonly Entry[]): Entry[] {
  return commands.filter((command) => !command.unlisted);
}

export function findCommand<Entry extends CommandDescription>(commands: readonly Entry[], name: string): Entry {
  const command = commands.find((command) => command.name === name);
  if (command) return command;
  if (name.startsWith("-")) throw new OvviError("usage", `unknown option ${shorten(name, 80)}; see \`ovvi --help\``);
  const near = nearest(name, [...listed(commands).map(({ name }) => name), ...LOCAL_VERBS]);
  const hint = near && near !== name ? ` (did you mean \`${near}\`?)` : "";
  throw new OvviError(
    "unknown_command",
    `unknown command ${JSON.stringify(shorten(name, 80))}${hint}; \`ovvi help\` lists them`,
  );
}
