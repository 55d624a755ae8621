/** Matches controls, bidirectional marks and all invisible or blank characters, except space, tab and line feed. */
const HIDDEN = /(?![ \t\n])([\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/gu;

export function hasHidden(text: string): boolean {
  return text.search(HIDDEN) !== -1;
}

function codePointLabel(character: string): string {
  return `⟨U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}⟩`;
}

/** Returns the runs of plain text at even indexes, and the names of the hidden characters between them at odd ones. */
export function splitAtHidden(text: string): string[] {
  return text.split(HIDDEN).map((part, at) => (at % 2 === 1 ? codePointLabel(part) : part));
}

export function nameHidden(text: string): string {
  return text.replace(HIDDEN, codePointLabel);
}
