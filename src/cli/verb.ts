import { type ArgsDef, type ParsedArgs, parseArgs } from "citty";
import { print, STDOUT } from "../client/stdio.ts";
import { OvviError } from "../protocol/errors.ts";
import type { Environment } from "../protocol/paths.ts";
import { hasFlag } from "../protocol/request.ts";
import { columns } from "../protocol/text.ts";

/** A subcommand that runs on this computer, unlike a command, which is carried to a listener. */
export interface Verb {
  name: string;
  usage: string;
  summary: string;
  /** The verbs in a group. */
  members?: readonly Verb[];
  /** Returns the exit code. */
  run(words: string[], env: Environment): Promise<number>;
}

interface VerbDeclaration<Args extends ArgsDef> {
  name: string;
  summary: string;
  args: Args;
  run(args: ParsedArgs<Args>, env: Environment): Promise<number>;
}

export const JSON_FLAG = { type: "boolean", description: "Print JSON" } as const;

export function defineVerb<const Args extends ArgsDef>({ name, summary, args, run }: VerbDeclaration<Args>): Verb {
  const rows = Object.entries(args).map(([key, { type, valueHint = key, description = "", required }]) => {
    const word = type === "positional" ? `<${valueHint}>` : type === "boolean" ? `--${key}` : `--${key} <${valueHint}>`;
    return { word, description, required: type === "positional" && required !== false };
  });
  const usage = [name, ...rows.map(({ word, required }) => (required ? word : `[${word}]`))].join(" ");
  return {
    name,
    usage,
    summary,
    async run(words, env) {
      if (hasFlag(words, "--help") || hasFlag(words, "-h")) {
        const table = columns(
          rows.map(({ word, description }) => [word, description]),
          "  ",
        );
        print(STDOUT, `usage: ovvi ${usage}\n\n${summary}.\n${table && `\n${table}`}`);
        return 0;
      }
      const fault = findFault(words, args);
      if (fault) throw new OvviError("usage", `${fault}; usage: ovvi ${usage}`);
      return run(parseArgs<Args>(words, args), env);
    },
  };
}

/** Defines a verb whose next word picks one of `verbs`. Each of their names has both words, as in `device list`. */
export function defineGroup(name: string, summary: string, verbs: readonly Verb[]): Verb {
  const usage = `${name} ${verbs.map((verb) => verb.name.slice(name.length + 1)).join("|")}`;
  return {
    name,
    usage,
    summary,
    members: verbs,
    async run(words, env) {
      const at = words.findIndex((word) => word !== "--json");
      const verb = verbs.find((verb) => verb.name === `${name} ${words[at]}`);
      if (verb) return verb.run(words.toSpliced(at, 1), env);
      if (!hasFlag(words, "--help") && !hasFlag(words, "-h")) throw new OvviError("usage", `usage: ovvi ${usage}`);
      const rows = verbs.map((verb) => [verb.usage, verb.summary]);
      print(STDOUT, `usage: ovvi ${usage}\n\n${summary}.\n\n${columns(rows, "  ")}`);
      return 0;
    },
  };
}

/** citty lets unknown options and extra words pass. */
function findFault(words: readonly string[], args: ArgsDef): string | undefined {
  const rest = [...words];
  const given: string[] = [];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--") given.push(...rest.splice(0));
    else if (word === "-" || !word.startsWith("-")) given.push(word);
    else {
      const [option = ""] = word.split("=");
      const declared = Object.entries(args).find(
        ([key, { type }]) => type !== "positional" && `--${key}` === option,
      )?.[1];
      if (!declared) return `unknown option ${option}`;
      if (declared.type === "boolean" && option !== word) return `${option} takes no value`;
      if (declared.type === "string" && option === word && rest.shift() === undefined) return `${option} needs a value`;
    }
  }
  const positionals = Object.entries(args).filter(([, { type }]) => type === "positional");
  const [missing] = positionals.slice(given.length).filter(([, { required }]) => required !== false);
  if (missing) return `<${missing[1].valueHint ?? missing[0]}> is missing`;
  return given.length > positionals.length ? `unexpected argument ${given[positionals.length]}` : undefined;
}

export function wholeNumber(option: string, text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new OvviError("usage", `${option} needs a whole number`);
  return Number(text);
}
