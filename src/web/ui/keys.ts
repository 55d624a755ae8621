type KeyPress = Pick<KeyboardEvent, "key" | "code" | "keyCode" | "isComposing" | "ctrlKey" | "metaKey" | "altKey">;

/** Whether the key belongs to an input method. Safari ends the composition before the Enter that ends it. */
export function isComposing(event: KeyPress): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** Whether the key is this lower-case Latin letter. On a layout of another script, that is the key in the letter's place. */
export function isLetter({ key, code }: KeyPress, letter: string): boolean {
  const otherScript = /^\p{L}\p{M}*$|^\p{M}$/u.test(key) && !/^\p{Script=Latin}/u.test(key);
  return otherScript ? code === `Key${letter.toUpperCase()}` : key.toLowerCase() === letter;
}

/** Whether the key is Ctrl or ⌘ with that letter. Ctrl with Alt is AltGr, which types a character. */
export function isShortcut(event: KeyPress, letter: string): boolean {
  return (event.ctrlKey || event.metaKey) && !event.altKey && isLetter(event, letter);
}

/** Whether the key sends a message. A phone has no Shift+Enter, so there Enter starts a new line, and a button sends. */
export function sendsText(event: KeyPress & { shiftKey: boolean }, onPhone: boolean): boolean {
  if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return false;
  return !onPhone || event.ctrlKey || event.metaKey;
}

export function isTyping({ target }: Event): boolean {
  return target instanceof HTMLTextAreaElement || target instanceof HTMLSelectElement;
}

/** Returns a key handler with which two arrow keys move the focus among the visible elements that match `stops`. */
export function stepByArrow(stops: string, back: string, forward: string): (event: KeyboardEvent) => void {
  return (event) => {
    const step = { [forward]: 1, [back]: -1 }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    const all = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>("a, button, summary")];
    const among = all.filter((stop) => stop === event.target || (stop.matches(stops) && stop.checkVisibility()));
    among[among.indexOf(event.target as HTMLElement) + step]?.focus();
    event.preventDefault();
  };
}
