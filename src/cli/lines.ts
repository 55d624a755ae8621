import { print, STDOUT } from "../client/stdio.ts";
import { oneLine } from "../protocol/text.ts";

export function printLines(lines: readonly (string | false | undefined)[]): void {
  print(STDOUT, lines.flatMap((line) => (line ? `${oneLine(line)}\n` : [])).join(""));
}
