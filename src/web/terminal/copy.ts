import type { Terminal } from "@xterm/xterm";
import type { Scrollback } from "./scrollback.ts";
import { selectedText } from "./selected-text.ts";

/** Handles the browser's own ways to copy, such as ⌘C and its menus, and returns a function that copies in the same way. */
export function handleCopy(
  terminal: Terminal,
  host: HTMLElement,
  scrollback: Scrollback,
  refuse: (reason: unknown) => void,
): () => void {
  /** A copy can come before the history that says which rows wrap, and is then corrected. */
  async function finish(copied: string): Promise<void> {
    while (scrollback.reading) await scrollback.reading;
    const text = selectedText(terminal);
    terminal.clearSelection();
    if (text && text !== copied) await navigator.clipboard.writeText(text);
  }
  function copy(event: ClipboardEvent): void {
    if (!terminal.hasSelection()) return;
    event.preventDefault();
    event.stopPropagation();
    const text = selectedText(terminal);
    event.clipboardData?.setData("text/plain", text);
    finish(text).catch(refuse);
  }
  host.addEventListener("copy", copy, true);
  return () => {
    const text = selectedText(terminal);
    navigator.clipboard
      .writeText(text)
      .then(() => finish(text))
      .catch(refuse);
  };
}
