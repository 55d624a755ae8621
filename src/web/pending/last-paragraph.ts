/** A list, a table or code says little without the sentence that leads to it. */
const BLOCK = /^(\s|```|~~~|[-*+>] |\||\d+[.)] )/;
/** So does a few words, such as "Shall I go on?". */
const LEAST_LENGTH = 40;

/** Returns the last paragraph of a message that makes sense by itself, with all that follows it. */
export function lastParagraph(text: string): string {
  const paragraphs = text.split(/\n[ \t\n]*\n/);
  const from = (at: number): string => paragraphs.slice(at).join("\n\n");
  let [first, fences] = [0, 0];
  for (const [at, paragraph] of paragraphs.entries()) {
    if (fences % 2 === 0 && !BLOCK.test(paragraph) && from(at).length >= LEAST_LENGTH) first = at;
    fences += paragraph.match(/^(```|~~~)/gm)?.length ?? 0;
  }
  return first === 0 ? text : from(first);
}
