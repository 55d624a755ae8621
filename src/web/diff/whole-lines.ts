import { nameHidden } from "../text/hidden.ts";
import { DRAWN_LINE_LENGTH, type Line, parseLines } from "./lines.ts";

/** Parses hunks, with hidden characters named. Returns undefined if drawing the lines would leave anything out. */
export function wholeLines(hunks: string): Line[] | undefined {
  const lines = parseLines(hunks.split("\r\n").map(nameHidden).join("\r\n"));
  const written = hunks
    .replace(/\n$/, "")
    .split("\n")
    .filter((line) => !/^(@@ |\\ )/.test(line));
  const drawn = lines?.filter(({ kind, text }) => kind !== "gap" && text.length <= DRAWN_LINE_LENGTH);
  return drawn?.length === written.length ? lines : undefined;
}
