import { parse, TomlError } from "smol-toml";
import * as v from "valibot";
import { OvviError } from "../protocol/errors.ts";
import { Config } from "./schema.ts";

const MAX_CONFIG_BYTES = 64 * 1024;

export function parseConfig(bytes: Uint8Array, path: string): Config {
  const refuse = (fault: string, line?: number): OvviError =>
    new OvviError("failed", `${path}${line ? `, line ${line}` : ""}: ${fault}`);
  if (bytes.length > MAX_CONFIG_BYTES) throw refuse("the file is larger than 64 KiB");
  let text: string;
  let document: unknown;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes).replaceAll("\r\n", "\n");
  } catch {
    throw refuse("the file is not UTF-8 text; save it as UTF-8");
  }
  try {
    document = parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const line = text.split("\n")[error.line - 1] ?? "";
    const key = /^\s*([\w.-]+)\s*=/.exec(line)?.[1];
    const hint = /[\u00a0‘’“”]/.test(line) ? "; the line has a non-breaking space or a curly quote" : "";
    const fault = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "");
    throw refuse(`${key ? `${key}: ` : ""}not valid TOML (${fault})${hint}`, error.line);
  }
  const result = v.safeParse(Config, document, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const keys = (issue.path ?? []).map(({ key }) => key as string | number);
  const name = keys.filter((key) => typeof key === "string").join(".");
  // A key that is missing has no line, so its table's is given.
  throw refuse(`${name} ${issue.message}`, lineOf(text, has(document, keys) ? keys : keys.slice(0, -1)));
}

/** The parser keeps no positions. A key's line is the one after the longest sound beginning of the file without it. */
function lineOf(text: string, keys: readonly (string | number)[]): number {
  const lines = text.split("\n");
  let line = 1;
  for (let count = 1; count < lines.length; count++) {
    try {
      if (has(parse(`${lines.slice(0, count).join("\n")}\n`), keys)) break;
      line = count + 1;
    } catch {
      // This beginning ends inside a value of several lines.
    }
  }
  return line;
}

function has(document: unknown, keys: readonly (string | number)[]): boolean {
  return (
    keys.reduce((value, key) => (value as Record<string | number, unknown> | undefined)?.[key], document) !== undefined
  );
}
