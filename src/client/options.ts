import { OvviError } from "../protocol/errors.ts";
import { hasFlag } from "../protocol/request.ts";
import { traitsOf } from "../protocol/traits.ts";
import { isLocalVerb } from "../protocol/verbs.ts";

export interface Options {
  pane?: string;
  timeout?: number;
  detach?: boolean;
  json: boolean;
  /** The command and its arguments, as they are sent. */
  argv: string[];
}

/** Takes the client's own options, which count only before the command. */
export function parseOptions(words: readonly string[]): Options {
  const rest = [...words];
  const options: Options = { json: hasFlag(words, "--json"), argv: rest };
  while (rest[0]?.startsWith("--")) {
    const [, name, joined] = /^--(pane|timeout|json$|detach$)(?:=(.*))?$/s.exec(rest[0]) ?? [];
    if (name === undefined) break;
    rest.shift();
    if (name === "detach") options.detach = true;
    if (name === "json" || name === "detach") continue;
    const value = joined ?? rest.shift() ?? "";
    if (name === "pane") {
      if (value === "" || value.startsWith("-"))
        throw new OvviError("usage", "--pane needs a pane, such as w1:p3 or desk");
      options.pane = value;
    } else {
      if (!/^\d{1,6}$/.test(value))
        throw new OvviError("usage", "--timeout needs a whole number of seconds, below 1000000");
      options.timeout = Number(value);
    }
  }
  if (rest.length === 0) rest.push("help");
  // A listener knows nothing of the verbs.
  if (rest[0] === "help" && !options.json && isLocalVerb(rest[1]))
    return { json: false, argv: [...rest.slice(1), "--help"] };
  if (options.json && !hasFlag(rest, "--json")) rest.splice(1, 0, "--json");
  return options;
}

export function commandOf({ argv }: Options): string | undefined {
  return hasFlag(argv, "--help") ? "help" : argv[0];
}

/** Whether the command is detached and then waited for. Waiting needs a lock, which the client cannot take. */
export function isStanding(options: Options): boolean {
  return traitsOf(commandOf(options)).stands && !options.detach;
}

/** Whether a `-` in the command line stands for standard input, which must first be saved as a file. */
export function namesInput(options: Options): boolean {
  return traitsOf(commandOf(options)).savesInput && hasFlag(options.argv, "-");
}

/** Whether the command line needs more than the client has. */
export function isLocal(options: Options): boolean {
  return isLocalVerb(options.argv[0]) || isStanding(options) || namesInput(options);
}
