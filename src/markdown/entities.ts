/** Decodes each HTML entity that does not stand for a control character. It needs Bun, so the page cannot call it. */
export function decodeEntities(text: string): string {
  return text.replace(/&#?\w+;/g, (written) => {
    const character = Bun.markdown.render(written, {});
    return /\p{Cc}/u.test(character) ? written : character;
  });
}
