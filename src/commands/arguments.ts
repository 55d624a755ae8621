import type { Target } from "../session/asker.ts";
import type { CommandContext } from "./context.ts";

/** One declaration gives the parser, the usage line and the help. */
export interface Argument<Value = unknown> {
  /** An option is `--<key> <value>`, and a flag has no value. */
  form: "positional" | "option" | "flag";
  about: string;
  required?: boolean;
  repeats?: boolean;
  /** Shown between angle brackets; the key by default. */
  placeholder?: string;
  /** Gets the words given for it, in number as declared. */
  resolve(words: string[], context: CommandContext): Value | Promise<Value>;
}

export function textArgument(about: string): Argument<string> {
  return { form: "positional", about, required: true, resolve: ([word = ""]) => word };
}

/** One word or more. */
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
