import type { TerminalInput } from "../../session/terminal.ts";

export const BACKSPACE = { text: "\x7f" };

/**
 * Returns the keys that turn the text before a program's cursor from `before` into `after`. Each Backspace and Enter is
 * an input of its own, because an agent takes a run of characters for a paste.
 */
export function retype(before: string, after: string): TerminalInput[] {
  if (after.startsWith(before)) return typed(after.slice(before.length));
  // Programs disagree on how much of a joined emoji one Backspace erases. Counting it once never erases its neighbour.
  const [old, wanted] = [graphemes(before), graphemes(after)];
  const kept = old.findIndex((grapheme, index) => grapheme !== wanted[index]);
  return [...old.slice(kept).map(() => BACKSPACE), ...typed(wanted.slice(kept).join(""))];
}

function typed(text: string): TerminalInput[] {
  const line = text.replace(/\n$/, "");
  // A keyboard's own clipboard inserts its text with no paste event, and those lines must not run one by one.
  if (line.includes("\n")) return [{ paste: text }];
  return [line, line === text ? "" : "\r"].filter(Boolean).map((keys) => ({ text: keys }));
}

function graphemes(text: string): string[] {
  return Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
}
