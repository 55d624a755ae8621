import type { Terminal } from "@xterm/xterm";
import { readsMouse, screenOf } from "./mouse.ts";

const EDGE_SCROLL_MS = 50;
/** A hand moves a little during a click, so a drag begins only this many pixels from its press. */
const DRAG_PIXELS = 5;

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
    host.parentElement?.addEventListener("mousedown", (event) => this.begin(event), { capture: true, signal: gone });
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
    const { terminal, events } = this;
    const isBeside = this.isBesideRows(event);
    if (!event.isTrusted || !(isBeside || terminal.element?.contains(event.target as Node))) return;
    const forProgram = readsMouse(terminal) && !event.shiftKey && !event.altKey;
    if (event.button !== 0 || forProgram) {
      this.forget();
      return;
    }
    this.isDown = true;
    events.pressed();
    const { left, top, height, right, bottom } = screenOf(terminal);
    const { clientY, detail, shiftKey, altKey } = event;
    // A press below the last row comes after all of its text.
    const clientX = clientY < bottom ? event.clientX : right;
    const press = (init: MouseEventInit): unknown =>
      terminal.element?.dispatchEvent(new MouseEvent("mousedown", { clientX, clientY, ...init }));
    if (shiftKey && this.canExtend) this.pointer = event;
    else {
      // Unless the program reads the mouse, xterm.js takes Shift only to extend, so a plain click must come first.
      if (shiftKey && !readsMouse(terminal)) {
        press({ detail: 1 });
        document.dispatchEvent(new MouseEvent("mouseup"));
      }
      this.canExtend = !shiftKey;
      const row = Math.min(Math.max(Math.floor(((clientY - top) / height) * terminal.rows), 0), terminal.rows - 1);
      this.press = { event, x: clientX - left, row: terminal.buffer.active.viewportY + row };
      this.pointer = undefined;
    }
    if (isBeside) {
      // The browser would otherwise take the focus from xterm.js, which did not hear this press.
      event.preventDefault();
      press({ detail, shiftKey, altKey });
    }
    this.followUntilReleased(event);
  }

  /** Whether a press is in the margin or below the last row, where a drag often begins, and not on a scroll bar. */
  private isBesideRows({ target, offsetX, offsetY }: MouseEvent): boolean {
    const { host } = this;
    return target === host ? offsetX < host.clientWidth && offsetY < host.clientHeight : target === host.parentElement;
  }

  private followUntilReleased(press: MouseEvent): void {
    const { events } = this;
    const held = new AbortController();
    const options = { capture: true, signal: AbortSignal.any([held.signal, this.gone]) };
    const scrolling = setInterval(() => this.scrollRoom(), EDGE_SCROLL_MS);
    options.signal.addEventListener("abort", () => clearInterval(scrolling));
    let drags = false;
    const move = (moved: MouseEvent): void => {
      if (!moved.isTrusted) return;
      drags ||= Math.hypot(moved.clientX - press.clientX, moved.clientY - press.clientY) >= DRAG_PIXELS;
      if (!drags) {
        moved.stopPropagation();
        return;
      }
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
