import type { Terminal } from "@xterm/xterm";
import { readsMouse, screenOf } from "./mouse.ts";

const EDGE_SCROLL_MS = 50;

export interface DragEvents {
  pressed(): void;
  moved(): void;
  released(): void;
}

interface Press {
  event: MouseEvent;
  /** The distance from the screen's left edge, in pixels. */
  x: number;
  /** The row, counted from the start of xterm.js's buffer. */
  row: number;
}

/**
 * Follows the presses and drags with which xterm.js selects text. xterm.js forgets a drag when its rows are replaced,
 * and has no call that starts one, so the drag is then performed again.
 */
export class Drag {
  isDown = false;
  /** Whether a press with Shift goes on from the last press. Otherwise it begins a selection of its own. */
  canExtend = false;
  private press?: Press;
  private pointer?: MouseEvent;

  constructor(
    private readonly terminal: Terminal,
    private readonly host: HTMLElement,
    private readonly events: DragEvents,
    private readonly gone: AbortSignal,
  ) {
    host.addEventListener("mousedown", (event) => this.begin(event), { capture: true, signal: gone });
  }

  /** The selection was not made by the last press, or the view has moved since that press ended. */
  forget(): void {
    if (!this.isDown) this.press = undefined;
  }

  /** Selects again what the last press selected, `shift` rows further down. Returns false if there was no such press. */
  repeat(shift: number): boolean {
    const { terminal, press, pointer } = this;
    if (!press) return false;
    press.row += shift;
    // This ends the drag that xterm.js still follows, whose timer would otherwise never stop.
    terminal.clearSelection();
    const { viewportY } = terminal.buffer.active;
    terminal.scrollToLine(press.row);
    const { left, top, height } = screenOf(terminal);
    const clientY = top + ((press.row - terminal.buffer.active.viewportY + 0.5) * height) / terminal.rows;
    // A double click would otherwise select the place where the link under the pointer used to be.
    terminal.element?.querySelector(".xterm-screen")?.dispatchEvent(new MouseEvent("mouseleave"));
    const { detail, altKey } = press.event;
    terminal.element?.dispatchEvent(new MouseEvent("mousedown", { clientX: left + press.x, clientY, detail, altKey }));
    terminal.scrollToLine(viewportY);
    if (pointer) moveTo(pointer);
    if (!this.isDown) document.dispatchEvent(new MouseEvent("mouseup"));
    return true;
  }

  private begin(event: MouseEvent): void {
    const { terminal, host, events } = this;
    if (!event.isTrusted || event.target === host) return;
    const forProgram = readsMouse(terminal) && !event.shiftKey && !event.altKey;
    if (event.button !== 0 || forProgram) {
      this.forget();
      return;
    }
    this.isDown = true;
    events.pressed();
    if (event.shiftKey && this.canExtend) this.pointer = event;
    else {
      // Unless the program reads the mouse, xterm.js takes Shift only to extend, so a plain click must come first.
      if (event.shiftKey && !readsMouse(terminal)) {
        const { clientX, clientY } = event;
        terminal.element?.dispatchEvent(new MouseEvent("mousedown", { clientX, clientY, detail: 1 }));
        document.dispatchEvent(new MouseEvent("mouseup"));
      }
      this.canExtend = !event.shiftKey;
      const { left, top, height } = screenOf(terminal);
      const row = Math.min(Math.floor(((event.clientY - top) / height) * terminal.rows), terminal.rows - 1);
      this.press = { event, x: event.clientX - left, row: terminal.buffer.active.viewportY + row };
      this.pointer = undefined;
    }
    this.followUntilReleased();
  }

  private followUntilReleased(): void {
    const { events } = this;
    const held = new AbortController();
    const options = { capture: true, signal: AbortSignal.any([held.signal, this.gone]) };
    const scrolling = setInterval(() => this.scrollRoom(), EDGE_SCROLL_MS);
    options.signal.addEventListener("abort", () => clearInterval(scrolling));
    const move = (moved: MouseEvent): void => {
      if (!moved.isTrusted) return;
      this.pointer = moved;
      events.moved();
    };
    const release = (): void => {
      held.abort();
      this.isDown = false;
      events.released();
    };
    window.addEventListener("mousemove", move, options);
    // A context menu swallows the mouseup event.
    for (const type of ["mouseup", "contextmenu"]) window.addEventListener(type, release, options);
  }

  /** xterm.js scrolls once the pointer is past its own edge, which is out of reach in a pane larger than its room. */
  private scrollRoom(): void {
    const { host, pointer } = this;
    if (!pointer) return;
    const { left, top } = host.getBoundingClientRect();
    const past = (place: number, size: number): number => Math.min(place, 0) + Math.max(place - size, 0);
    const [x, y] = [past(pointer.clientX - left, host.clientWidth), past(pointer.clientY - top, host.clientHeight)];
    if (x === 0 && y === 0) return;
    host.scrollBy(x, y);
    moveTo(pointer);
    this.events.moved();
  }
}

function moveTo({ clientX, clientY }: MouseEvent): void {
  document.dispatchEvent(new MouseEvent("mousemove", { clientX, clientY, buttons: 1 }));
}
