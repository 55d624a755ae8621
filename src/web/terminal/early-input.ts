/** Keeps what is typed or pasted while xterm.js loads, since a line that lost its start would be another command. */
export class EarlyInput {
  private readonly events: (KeyboardEvent | ClipboardEvent)[] = [];
  private readonly listening = new AbortController();

  constructor(private readonly pane: HTMLElement | null) {
    const { signal } = this.listening;
    pane?.addEventListener("keydown", (event) => this.keepKey(event), { signal });
    pane?.ownerDocument.addEventListener("paste", (event) => this.keepPaste(event), { signal });
  }

  stop(): void {
    this.listening.abort();
  }

  /** Sends characters to `type`, and other events to xterm.js's `field`, which is focused if the pane still is. */
  replay(field: HTMLElement, type: (text: string) => void): void {
    this.stop();
    if (this.events.length > 0 && this.focused()) field.focus();
    for (const event of this.events.splice(0)) {
      if ("key" in event && event.key.length === 1 && !event.ctrlKey) type(event.key);
      else field.dispatchEvent(event);
    }
  }

  private focused(): boolean {
    return this.pane === document.activeElement;
  }

  private keepKey(event: KeyboardEvent): void {
    const { key, code, keyCode, ctrlKey, shiftKey, altKey, metaKey } = event;
    if (!this.focused() || event.defaultPrevented || metaKey) return;
    if (ctrlKey && (shiftKey || key === "v")) return;
    // As on a loaded pane, only a character or Enter starts the input, so Tab still reaches the pane's buttons.
    if (this.events.length === 0 && (ctrlKey || (key !== "Enter" && key.length > 1))) return;
    if (/^F\d+$/.test(key)) return;
    event.preventDefault();
    this.events.push(new KeyboardEvent("keydown", { key, code, keyCode, ctrlKey, shiftKey, altKey }));
  }

  private keepPaste(event: ClipboardEvent): void {
    const text = event.clipboardData?.getData("text/plain");
    if (!text || !this.focused()) return;
    const copy = new ClipboardEvent("paste", { clipboardData: new DataTransfer(), bubbles: true, cancelable: true });
    copy.clipboardData?.setData("text/plain", text);
    this.events.push(copy);
  }
}
