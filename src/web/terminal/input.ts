import type { Terminal } from "@xterm/xterm";
import type { TerminalInput } from "../../session/terminal.ts";
import { isComposing, isShortcut } from "../ui/keys.ts";

const ARROWS = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" } as const;
/** The `keyCode` of a key that an input method has taken. */
const TAKEN_KEY = 229;
const MAX_PASTE = 1_000_000;

interface InputTarget {
  /** Takes control if it is not held. */
  send(input: TerminalInput): void;
  inControl(): boolean;
  refuse(reason: string): void;
}

/** Turns the person's keys, pastes and wheel into input for the pane. */
export function forwardInput(terminal: Terminal, host: HTMLElement, { send, inControl, refuse }: InputTarget): void {
  terminal.onData((text) => {
    // Without the focus it can only be xterm.js answering a query in the frames.
    if (document.activeElement === terminal.textarea) send({ text });
  });

  terminal.attachCustomKeyEventHandler((event) => {
    // xterm.js reads what a taken key writes. Any other key would make it end the composing, and send that key.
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
  }
  host.addEventListener("paste", paste, true);

  let unscrolled = 0;
  function wheel(event: WheelEvent): void {
    // Scrolling needs control, which a wheel passing over a pane must not take.
    event.stopPropagation();
    if (!inControl() || event.ctrlKey) return;
    event.preventDefault();
    const { left, top, width, height } = host.getBoundingClientRect();
    unscrolled +=
      event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY / (height / terminal.rows) : event.deltaY;
    const lines = Math.trunc(unscrolled);
    if (lines === 0) return;
    unscrolled -= lines;
    const cell = (share: number, count: number): number => Math.max(0, Math.floor(share * count));
    const [column, row] = [
      cell((event.clientX - left) / width, terminal.cols),
      cell((event.clientY - top) / height, terminal.rows),
    ];
    send({ scroll: lines < 0 ? "up" : "down", lines: Math.min(Math.abs(lines), 1000), column, row });
  }
  host.addEventListener("wheel", wheel, { capture: true, passive: false });
}

function specialKey(key: string, shift: boolean, rows: number): TerminalInput | undefined {
  if (!shift) return key in ARROWS ? { keys: [ARROWS[key as keyof typeof ARROWS]] } : undefined;
  // What coding agents read as a new line within a prompt.
  if (key === "Enter") return { text: "\x1b\r" };
  if (key !== "PageUp" && key !== "PageDown") return undefined;
  return { scroll: key === "PageUp" ? "up" : "down", lines: Math.max(rows - 1, 1), column: 0, row: 0 };
}
