/** The text is a promise, because Safari lets a page write the clipboard only during a click. */
export function copyText(text: Promise<string>): Promise<void> {
  const blob = text.then((whole) => new Blob([whole], { type: "text/plain" }));
  return navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
}
