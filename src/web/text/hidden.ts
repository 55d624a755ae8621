/** Controls, bidirectional marks, and all that draws as nothing or as a mere space, but for space, tab and line feed. */
const HIDDEN = /(?![ \t\n])([\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/gu;

export function hasHidden(text: string): boolean {
  return text.search(HIDDEN) !== -1;
}

function nameOf(character: string): string {
  return `⟨U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}⟩`;
}

/** Plain stretches, with the name of one hidden character between each two. */
export function splitAtHidden(text: string): string[] {
  return text.split(HIDDEN).map((part, at) => (at % 2 === 1 ? nameOf(part) : part));
}

export function nameHidden(text: string): string {
  return text.replace(HIDDEN, nameOf);
}
