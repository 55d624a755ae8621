import { EXIT_CODES, OvviError } from "./errors.ts";
import { printable } from "./text.ts";

export interface Answer {
  code: number;
  stdout: string;
  stderr: string;
}

export function encodeExit({ code, stderr }: Answer): string {
  return `${code}\n${stderr}`;
}

export function decodeAnswer(exitFile: string, stdout: string): Answer {
  if (exitFile === "0\n") return successAnswer(stdout);
  const [line, code] = /^(\d{1,3})(?:\n|$)/.exec(exitFile) ?? [];
  if (line === undefined || Number(code) > 255) throw new OvviError("failed", "the listener's answer has no exit code");
  return { code: Number(code), stdout, stderr: exitFile.slice(line.length) };
}

export function successAnswer(stdout: string): Answer {
  return { code: 0, stdout, stderr: "" };
}

export function errorAnswer({ code, message }: OvviError, json: boolean): Answer {
  return {
    code: EXIT_CODES[code],
    stdout: json ? jsonLine({ error: { code, message } }) : "",
    stderr: `ovvi: ${printable(message)}\n`,
  };
}

/** Returns one line of JSON with sorted keys. */
export function jsonLine(value: unknown): string {
  return `${JSON.stringify(value, (_key, item: unknown) => (isRecord(item) ? Object.fromEntries(sortedEntries(item)) : item))}\n`;
}

/** Formats a result as sorted `name: value` lines. */
export function fieldLines(result: object): string {
  return sortedEntries(result)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}: ${printable(Array.isArray(value) ? value.join(", ") : String(value))}`)
    .map((line) => `${line.trimEnd()}\n`)
    .join("");
}

function isRecord(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function sortedEntries(record: object): [string, unknown][] {
  return Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));
}
