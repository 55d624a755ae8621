import type { Terminal } from "@xterm/xterm";
import type { TerminalInput } from "../../session/terminal.ts";
import { isComposing, isShortcut } from "../ui/keys.ts";

const ARROWS = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" } as const;
/** The `keyCode` of a key that an input method has taken. */
const TAKEN_KEY = 229;
const REPORTS = ["\x1b[<", "\x1b[M", "\x1b[I", "\x1b[O"];
const MAX_PASTE = 1_000_000;

export interface InputTarget {
  /** Takes control of the pane first, if this window does not have it. */
  send(input: TerminalInput): void;
  inControl(): boolean;
  scrolledBack(): boolean;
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
  { send, refuse }: InputTarget,
  pasteImage: () => void,
): void {
  terminal.onData((text) => {
    // Data that comes without the focus can only be xterm.js answering a query in the frames.
    if (document.activeElement === terminal.textarea) send({ text });
  });
  terminal.onBinary((report) => send({ bytes: btoa(report) }));

  terminal.attachCustomKeyEventHandler((event) => {
    // xterm.js reads the text of an input method's key. Any other key would make it end composing and send that key.
    if (isComposing(event)) return event.keyCode === TAKEN_KEY;
    const { key, shiftKey, ctrlKey, altKey, metaKey } = event;
    const input = ctrlKey || altKey || metaKey ? undefined : specialKey(key, shiftKey, terminal.rows);
    const copies = ctrlKey && isShortcut(event, "c") && terminal.hasSelection();
    if (!input && !copies) return !(ctrlKey && shiftKey && isShortcut(event, "v"));
    event.preventDefault();
    if (event.type !== "keydown") return false;
    if (input) send(input);
    else navigator.clipboard.writeText(terminal.getSelection()).then(() => terminal.clearSelection(), refuse);
    return false;
  });

  function paste(event: ClipboardEvent): void {
    event.preventDefault();
    event.stopPropagation();
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (text.length > MAX_PASTE) refuse("A paste can have at most a million characters.");
    else if (text) send({ paste: text.replaceAll("\r\n", "\n") });
    else pasteImage();
  }
  host.addEventListener("paste", paste, true);
}

function specialKey(key: string, shift: boolean, rows: number): TerminalInput | undefined {
  if (!shift) return key in ARROWS ? { keys: [ARROWS[key as keyof typeof ARROWS]] } : undefined;
  // Coding agents read Escape and Return as a new line within a prompt.
  if (key === "Enter") return { text: "\x1b\r" };
  if (key !== "PageUp" && key !== "PageDown") return undefined;
  return { scroll: key === "PageUp" ? "up" : "down", lines: Math.max(rows - 1, 1), column: 0, row: 0 };
}
