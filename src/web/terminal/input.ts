import type { Terminal } from "@xterm/xterm";
import type { TerminalInput } from "../../session/terminal.ts";
import { isComposing, isShortcut } from "../ui/keys.ts";
import { TextField } from "./text-field.ts";

const ARROWS = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" } as const;
/** Matches the name of a key that types nothing, such as `Enter` or `F6`. */
const NAMED_KEY = /^(?!Dead$|AltGraph$)[A-Z]\w+$/;
const REPORTS = ["\x1b[<", "\x1b[M", "\x1b[I", "\x1b[O"];
const MAX_PASTE = 1_000_000;

export interface InputTarget {
  /** Takes control of the pane first, unless the input only scrolls the history in this page. */
  send(input: TerminalInput): void;
  inControl(): boolean;
  /** Whether scrolling goes to the session, which may pass it on to the program. */
  scrollsPane(): boolean;
  scrolledBack(): boolean;
  copy(): void;
  refuse(reason: string): void;
}

/** Whether the input is a key or a paste. xterm.js writes its reports of the mouse and the focus as text too. */
export function isTyping(input: TerminalInput): boolean {
  if ("text" in input) return !REPORTS.some((start) => input.text.startsWith(start));
  return "keys" in input || "paste" in input;
}

/** Turns the person's keys and pastes into input for the pane. A paste with no text is left to `pasteImage`. */
export function forwardInput(
  terminal: Terminal,
  host: HTMLElement,
  { send, copy, refuse }: InputTarget,
  pasteImage: () => void,
): TextField {
  const card = host.parentElement as HTMLElement;
  const holdsCtrl = (): boolean => card.querySelector('.key-row [aria-pressed="true"]') !== null;
  const field = new TextField(terminal.textarea as HTMLTextAreaElement, send, holdsCtrl);
  const touchScreen = matchMedia("(pointer: coarse)");
  // The key row and the mouse send their own input, so the field is finished before they hear the event.
  for (const type of ["mousedown", "click", "touchmove", "blur"])
    card.addEventListener(type, () => field.finish(), { capture: true, passive: true });
  // A wheel can reach the program as arrow keys, but one that is brushed must not end an input method's word.
  card.addEventListener("wheel", () => field.isComposing || field.finish(), { capture: true, passive: true });

  let fromKey = false;
  terminal.onKey(({ domEvent }) => {
    // xterm.js lets some keys, such as capitals, go on into the field, from where they would be sent again.
    domEvent.preventDefault();
    field.finish();
    fromKey = true;
  });
  terminal.onData((text) => {
    // All but keys and reports is xterm.js's own reading of the field, which repeats the text that a keyboard corrects.
    const wanted = fromKey || text.startsWith("\x1b");
    fromKey = false;
    // Data that comes without the focus can only be xterm.js answering a query in the frames.
    if (wanted && document.activeElement === terminal.textarea) send({ text });
  });
  terminal.onBinary((report) => send({ bytes: btoa(report) }));

  /** iOS corrects, and a screen reader speaks, only what the field holds, so there the keys that write text go into it. */
  function writesInField({ key, ctrlKey, altKey, metaKey }: KeyboardEvent): boolean {
    if (ctrlKey || altKey || metaKey || !(touchScreen.matches || terminal.options.screenReaderMode)) return false;
    return key === "Backspace" ? !field.isEmpty : !NAMED_KEY.test(key);
  }

  terminal.attachCustomKeyEventHandler((event) => {
    if (isComposing(event) || writesInField(event)) return false;
    const { key, shiftKey, ctrlKey, altKey, metaKey } = event;
    // A shortcut such as ⌘A would select the field's text, which the next word would then replace.
    if (metaKey) field.finish();
    const input = ctrlKey || altKey || metaKey ? undefined : specialKey(key, shiftKey, terminal.rows);
    const copies = ctrlKey && isShortcut(event, "c") && terminal.hasSelection();
    if (!input && !copies) return !(ctrlKey && shiftKey && isShortcut(event, "v"));
    event.preventDefault();
    if (event.type !== "keydown") return false;
    field.finish();
    if (input) send(input);
    else copy();
    return false;
  });

  function paste(event: ClipboardEvent): void {
    event.preventDefault();
    event.stopPropagation();
    field.finish();
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (text.length > MAX_PASTE) refuse("A paste can have at most a million characters.");
    else if (text) send({ paste: text.replaceAll("\r\n", "\n") });
    else pasteImage();
  }
  host.addEventListener("paste", paste, true);
  return field;
}

function specialKey(key: string, shift: boolean, rows: number): TerminalInput | undefined {
  if (!shift) return key in ARROWS ? { keys: [ARROWS[key as keyof typeof ARROWS]] } : undefined;
  // Coding agents read Escape and Return as a new line within a prompt.
  if (key === "Enter") return { text: "\x1b\r" };
  if (key !== "PageUp" && key !== "PageDown") return undefined;
  return { scroll: key === "PageUp" ? "up" : "down", lines: Math.max(rows - 1, 1), column: 0, row: 0 };
}
