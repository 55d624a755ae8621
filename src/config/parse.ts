import { parse, TomlError } from "smol-toml";
import * as v from "valibot";
import { OvviError } from "../protocol/errors.ts";
import { decode } from "../text/decode.ts";
import { Config } from "./schema.ts";
import { statementsOf } from "./statements.ts";

const MAX_CONFIG_BYTES = 64 * 1024;

export function parseConfig(bytes: Uint8Array, path: string): Config {
  const refuse = (fault: string, line?: number): OvviError =>
    new OvviError("failed", `${path}${line ? `, line ${line}` : ""}: ${fault}`);
  if (bytes.length > MAX_CONFIG_BYTES) throw refuse("the file is larger than 64 KiB");
  const decoded = decode(bytes);
  if (!decoded?.utf8) throw refuse("the file is not UTF-8 text; save it as UTF-8");
  const text = decoded.text.replaceAll("\r\n", "\n");
  let document: unknown;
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
  // A missing key has no line, so the error gives the line of its table.
  throw refuse(`${name} ${issue.message}`, lineOfKey(text, has(document, keys) ? keys : keys.slice(0, -1)));
}

/** The parser keeps no positions. A key's line is the one after the longest prefix of the file that lacks the key. */
function lineOfKey(text: string, keys: readonly (string | number)[]): number {
  const statements = statementsOf(text).map((statement) => statement.text);
  const beginning = (count: number): string => statements.slice(0, count).join("");
  let [without, having] = [0, statements.length];
  while (having - without > 1) {
    const middle = (without + having) >> 1;
    if (has(parse(beginning(middle)), keys)) having = middle;
    else without = middle;
  }
  return beginning(without).split("\n").length;
}

function has(document: unknown, keys: readonly (string | number)[]): boolean {
  return (
    keys.reduce((value, key) => (value as Record<string | number, unknown> | undefined)?.[key], document) !== undefined
  );
}
