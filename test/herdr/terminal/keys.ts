import { Refusal } from "../server/refusal.ts";

const ESC = "\x1b";
const ARROWS = new Map(Object.entries({ up: "A", down: "B", right: "C", left: "D" }));
const LATE_FUNCTION_KEYS = [15, 17, 18, 19, 20, 21, 23, 24];
const NAMED = new Map(
  Object.entries({
    enter: "\r",
    return: "\r",
    esc: ESC,
    escape: ESC,
    tab: "\t",
    backspace: "\x7f",
    bs: "\x7f",
    space: " ",
    plus: "+",
    minus: "-",
    comma: ",",
    period: ".",
    slash: "/",
  }),
);

/** The bytes for a key name such as `enter` or `ctrl+u`. As in herdr, `home`, `delete` and their kin are no names. */
export function encodeKey(key: string, applicationCursor: boolean): string {
  const parts = key === "+" ? ["plus"] : key.trim().replace(/^c-c$/i, "ctrl+c").split("+");
  const last = parts.pop() ?? "";
  const name = last.toLowerCase();
  const held = new Set(parts.map((part) => part.toLowerCase()));
  const [shift, alt, ctrl] = [held.delete("shift"), held.delete("alt"), held.delete("ctrl")];
  const unsupported = new Refusal("invalid_key", `no key is named ${key}`);
  if (held.size > 0) throw unsupported;

  const modifier = 1 + Number(shift) + 2 * Number(alt) + 4 * Number(ctrl);
  const functionKey = Number(/^f(\d+)$/.exec(name)?.[1] ?? 0);
  const letter = ARROWS.get(name) ?? "PQRS"[functionKey - 1];
  if (letter && modifier > 1) return `${ESC}[1;${modifier}${letter}`;
  if (letter) return `${ESC}${applicationCursor || functionKey ? "O" : "["}${letter}`;
  const code = LATE_FUNCTION_KEYS[functionKey - 5];
  if (code) return `${ESC}[${code}${modifier > 1 ? `;${modifier}` : ""}~`;
  if (shift && name === "tab") return `${ESC}[Z`;

  let text = NAMED.get(name) ?? last;
  if ([...text].length !== 1) throw unsupported;
  if (shift) text = text.toUpperCase();
  if (ctrl && /[ @-_a-z]/.test(text)) text = String.fromCharCode(text.charCodeAt(0) & 0x1f);
  return alt ? ESC + text : text;
}

export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
