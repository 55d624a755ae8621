import { OvviError } from "../protocol/errors.ts";
import { shorten } from "../protocol/text.ts";
import type { Argument } from "./arguments.ts";

export type Declared = Readonly<Record<string, Argument>>;

/** Only a word shaped like an option counts as one, so that `- [ ] item` or `-3 tests` is text without a `--`. */
const OPTION = /^(-[A-Za-z]|--[A-Za-z][\w-]*)(?:=(.*))?$/s;

const CLIENT_OPTIONS = ["--pane", "--timeout", "--detach"];

export function optionName(key: string): string {
  return `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

export function argumentUsage(key: string, { form, placeholder = key, repeats, mayBeEmpty }: Argument): string {
  if (form === "flag") return optionName(key);
  if (mayBeEmpty) return `${optionName(key)} [<${placeholder}>]`;
  return `${form === "option" ? `${optionName(key)} ` : ""}<${placeholder}>${repeats ? "…" : ""}`;
}

export function usageOf(name: string, declared: Declared): string {
  const words = Object.entries(declared).map(([key, argument]) => {
    return argument.required ? argumentUsage(key, argument) : `[${argumentUsage(key, argument)}]`;
  });
  return [name, ...words].join(" ");
}

/** Assigns a command's words to its arguments' keys. Every command takes `--json`, so that word is skipped. */
export function parseWords(words: readonly string[], declared: Declared, usage: string): Map<string, string[]> {
  const refuse = (fault: string): OvviError => new OvviError("usage", `${fault}; usage: ovvi ${usage}`);
  const entries = Object.entries(declared);
  const given = new Map<string, string[]>(entries.map(([key]) => [key, []]));
  const positionals: string[] = [];

  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, name, joined] = OPTION.exec(word) ?? [];
    if (word === "--") positionals.push(...rest.splice(0));
    else if (name === undefined) positionals.push(word);
    else if (word !== "--json") {
      const [key = "", argument] =
        entries.find(([key, { form }]) => form !== "positional" && optionName(key) === name) ?? [];
      if (!argument && CLIENT_OPTIONS.includes(name)) {
        const example = `ovvi ${name}${name === "--detach" ? "" : " <value>"} ${usage}`;
        throw new OvviError("usage", `${name} goes before the command: ${example}`);
      }
      if (!argument) throw refuse(`unknown option ${shorten(name, 80)} (text like this goes after a --)`);
      if (argument.form === "flag" && joined !== undefined) throw refuse(`${name} takes no value`);
      const hasNext = rest[0] !== undefined && rest[0] !== "--" && !OPTION.test(rest[0]);
      const takesNext = argument.form === "option" && joined === undefined && (hasNext || !argument.mayBeEmpty);
      if (takesNext && !hasNext) throw refuse(`${name} needs a value`);
      const count = given.get(key)?.push((takesNext ? rest.shift() : joined) ?? "");
      if (count === 2 && argument.form === "option" && !argument.repeats) throw refuse(`${name} is given twice`);
    }
  }

  const places = entries.filter(([, { form }]) => form === "positional");
  for (const [at, [key, argument]] of places.entries()) {
    const needed = places.slice(at).filter(([, { required }]) => required).length;
    // An optional argument does not take words that the required arguments after it need.
    if (!argument.required && positionals.length <= needed) continue;
    if (argument.required && positionals.length === 0) throw refuse(`${argumentUsage(key, argument)} is missing`);
    given.set(key, positionals.splice(0, argument.repeats ? positionals.length : 1));
  }
  if (positionals[0] !== undefined) throw refuse(`unexpected argument ${JSON.stringify(shorten(positionals[0], 80))}`);
  return given;
}
