import type { Terminal } from "@xterm/xterm";

/**
 * A row is padded with spaces that no program printed, and a screen with empty rows, each of which a shell would take
 * for an Enter. The spaces at a wrap are within a line, and so they stay.
 */
export function selectedText(terminal: Pick<Terminal, "getSelection">): string {
  return terminal
    .getSelection()
    .replace(/(?<! ) +$/gm, "")
    .replace(/(?<![\r\n])(\r?\n)[\r\n]+$/, "$1");
}

/** A selection of more than a screen is taken to have text, because reading all of it at each scroll would be slow. */
export function selectsOnlyBlanks(terminal: Pick<Terminal, "getSelection" | "getSelectionPosition" | "rows">): boolean {
  const place = terminal.getSelectionPosition();
  return place !== undefined && place.end.y - place.start.y <= terminal.rows && terminal.getSelection().trim() === "";
}
