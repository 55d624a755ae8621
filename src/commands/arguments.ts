import { OvviError } from "../protocol/errors.ts";
import type { Target } from "../session/asker.ts";
import type { CommandContext } from "./context.ts";

/** One declaration gives the parser, the usage line and the help. */
export interface Argument<Value = unknown> {
  /** An option is `--<key> <value>`, and a flag has no value. */
  form: "positional" | "option" | "flag";
  about: string;
  required?: boolean;
  repeats?: boolean;
  /** The option may stand with no value, which then is empty text. */
  mayBeEmpty?: boolean;
  /** The name that the usage line shows between angle brackets. The default is the key. */
  placeholder?: string;
  /** The client handles this argument and does not send it, so an MCP tool has no such input. */
  forClient?: boolean;
  /** Turns the argument's words into its value. The parser has already checked how many there are. */
  resolve(words: string[], context: CommandContext): Value | Promise<Value>;
}

export function textArgument(about: string): Argument<string> {
  return { form: "positional", about, required: true, resolve: ([word = ""]) => word };
}

/** An argument of one word or more. */
export function wordsArgument(about: string): Argument<string[]> {
  return { form: "positional", about, required: true, repeats: true, resolve: (words) => words };
}

export function paneArgument(about: string): Argument<Target> {
  return {
    form: "positional",
    about,
    required: true,
    placeholder: "pane",
    resolve: ([word = ""], { sessions, asker }) => sessions.findPane(word, asker),
  };
}

export function flag(about: string): Argument<boolean> {
  return { form: "flag", about, resolve: (words) => words.length > 0 };
}

export function optional<Value>(argument: Argument<Value>): Argument<Value | undefined> {
  return {
    ...argument,
    required: false,
    resolve: (words, context) => (words.length > 0 ? argument.resolve(words, context) : undefined),
  };
}

export function option<Value>(argument: Argument<Value>): Argument<Value | undefined> {
  return { ...optional(argument), form: "option" };
}

/** An option that may be given any number of times. */
export function listOption(about: string): Argument<string[]> {
  return { form: "option", about, repeats: true, resolve: (words) => words };
}

/** The `--name` option of a command that has the trait `savesInput`. */
export const INPUT_NAME: Argument<undefined> = {
  form: "option",
  about: "With -, a file name for standard input, which chooses the viewer",
  forClient: true,
  resolve(words) {
    if (words.length > 0) throw new OvviError("usage", "--name is given once, and with - for standard input");
    return undefined;
  },
};

export const BASE = option({
  ...textArgument("For a branch, the branch or commit that its work began from"),
  placeholder: "ref",
});
