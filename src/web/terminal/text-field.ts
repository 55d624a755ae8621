import type { TerminalInput } from "../../session/terminal.ts";
import { BACKSPACE, retype } from "./retype.ts";

/**
 * Sends what keyboards and input methods write in xterm.js's hidden field, and what they later change there. The field
 * holds only the text typed since the pane last got anything else, so a correction can erase nothing but that text.
 */
export class TextField {
  /** The part of the field's text that the pane has. A word that is being composed is not yet part of it. */
  private sent = "";
  /** The field's text after the last edit. It differs once xterm.js has put a selection there to be copied. */
  private written = "";
  private composing = false;

  constructor(
    private readonly field: HTMLTextAreaElement,
    private readonly send: (input: TerminalInput) => void,
    /** Whether the next letter will reach the pane as a control key. */
    private readonly holdsCtrl: () => boolean,
  ) {
    field.addEventListener("compositionstart", () => {
      this.dropSelection();
      this.composing = true;
    });
    field.addEventListener("compositionend", () => {
      this.composing = false;
      this.sendWritten();
    });
    field.addEventListener("beforeinput", (event) => this.prepare(event));
    field.addEventListener("input", (event) => this.follow(event as InputEvent));
  }

  get isEmpty(): boolean {
    return this.written === "";
  }

  get isComposing(): boolean {
    return this.composing;
  }

  /** Sends the word that is being composed, and empties the field. Call it before the pane gets any other input. */
  finish(): void {
    const { field, written } = this;
    if (written === "") return;
    this.sendChange();
    this.sent = this.written = "";
    if (field.value === written) field.value = "";
    // A browser drops the composition without an event, and xterm.js would go on showing it.
    if (this.composing) field.dispatchEvent(new CompositionEvent("compositionend"));
  }

  private prepare(event: InputEvent): void {
    this.dropSelection();
    // The browser's history of the field reaches back past what the pane can still take back.
    if (event.inputType.startsWith("history")) event.preventDefault();
    else if (event.inputType === "deleteContentBackward" && this.isEmpty) this.send(BACKSPACE);
  }

  private follow({ inputType = "" }: InputEvent): void {
    this.written = this.field.value;
    const unfinished = this.composing && inputType.includes("Composition");
    if (this.holdsCtrl()) this.finish();
    // Android composes the previous word again when Backspace reaches it, and each Backspace there must show at once.
    else if (!unfinished || this.sent.startsWith(this.written)) this.sendWritten();
  }

  private sendWritten(): void {
    if (/\p{Cc}/u.test(this.written)) this.finish();
    else this.sendChange();
  }

  private sendChange(): void {
    const keys = retype(this.sent, this.written);
    this.sent = this.written;
    for (const key of keys) this.send(key);
  }

  private dropSelection(): void {
    if (this.field.value !== this.written) this.field.value = this.sent = this.written = "";
  }
}
