import * as v from "valibot";
import type { Argument } from "../commands/arguments.ts";
import type { Command } from "../commands/command.ts";
import { optionName } from "../commands/parse.ts";

type InputValue = string | string[] | boolean | undefined;
export type Inputs = Record<string, v.GenericSchema<InputValue>>;

/** A NUL would end its field of the request, and make the rest another word. */
const WORD = v.pipe(
  v.string(),
  v.check((text) => !text.includes("\0"), "it holds a NUL character"),
);

function inputSchema({ form, about, repeats, required, placeholder }: Argument): Inputs[string] {
  const type: Inputs[string] = form === "flag" ? v.boolean() : repeats ? v.array(WORD) : WORD;
  const described = v.pipe(type, v.description(placeholder ? `${about} (${placeholder})` : about));
  return required ? described : v.optional(described);
}

export function inputSchemas({ args }: Command): Inputs {
  const sent = Object.entries(args).filter(([, { forClient }]) => !forClient);
  return Object.fromEntries(sent.map(([key, argument]) => [key, inputSchema(argument)]));
}

/** Joins each option to its value and puts positionals after `--`, so that no text is read as an option. */
export function argvOf({ name, args }: Command, values: Record<string, unknown>): string[] {
  const options: string[] = [];
  const positionals: string[] = [];
  for (const [key, { form }] of Object.entries(args)) {
    for (const value of [values[key] ?? []].flat()) {
      if (form === "positional") positionals.push(String(value));
      else if (form === "option") options.push(`${optionName(key)}=${value}`);
      else if (value) options.push(optionName(key));
    }
  }
  return [...name.split(" "), "--json", ...options, "--", ...positionals];
}
