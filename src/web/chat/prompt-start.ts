import { shorten } from "../../protocol/text.ts";

const SHOWN = { lines: 8, characters: 500 };
/** A prompt is folded only if that hides much more than its button takes. */
const LONG = { lines: 12, characters: 800 };

/** Returns the start that stands for a long prompt, or undefined if the prompt is short enough to show whole. */
export function promptStart(text: string): string | undefined {
  const lines = text.split("\n", LONG.lines + 1);
  if (lines.length <= LONG.lines && text.length <= LONG.characters) return undefined;
  return shorten(`${lines.slice(0, SHOWN.lines).join("\n").trimEnd()}…`, SHOWN.characters);
}
