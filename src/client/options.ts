import { OvviError } from "../protocol/errors.ts";
import { hasFlag } from "../protocol/request.ts";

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
  if (options.json && !hasFlag(rest, "--json")) rest.splice(1, 0, "--json");
  return options;
}
