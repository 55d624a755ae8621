import type { TerminalInput } from "../../session/terminal.ts";

const ARROW_LETTERS = { up: "A", down: "B", right: "C", left: "D" } as const;

/** Returns what a terminal sends for this key with Ctrl held, or undefined for other input, such as a paste. */
export function withCtrl(input: TerminalInput): TerminalInput | undefined {
  if ("keys" in input) return { text: input.keys.map((key) => `\x1b[1;5${ARROW_LETTERS[key]}`).join("") };
  if (!("text" in input) || input.text === "") return undefined;
  return /^[ @-_a-z]$/.test(input.text) ? { text: String.fromCharCode(input.text.charCodeAt(0) & 0x1f) } : input;
}
