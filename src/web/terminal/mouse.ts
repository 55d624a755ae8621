import type { Terminal } from "@xterm/xterm";
import type { MouseInput } from "../../session/terminal.ts";
import type { InputTarget } from "./input.ts";

export const DOUBLE_CLICK_MS = 300;
const BUTTONS = ["left", "middle", "right"] as const;

/** Whether the frames say that the program reads the mouse. xterm.js then writes the reports itself. */
export function readsMouse(terminal: Terminal): boolean {
  return terminal.modes.mouseTrackingMode !== "none";
}

export function screenOf({ element }: Terminal): DOMRect {
  return ((element as HTMLElement).querySelector(".xterm-screen") as Element).getBoundingClientRect();
}

function cellAt(terminal: Terminal, { clientX, clientY }: MouseEvent | Touch): { column: number; row: number } {
  const { left, top, width, height } = screenOf(terminal);
  const cell = (share: number, count: number): number => Math.min(Math.max(0, Math.floor(share * count)), count - 1);
  return { column: cell((clientX - left) / width, terminal.cols), row: cell((clientY - top) / height, terminal.rows) };
}

/** A pane that is taller than its room is scrolled to its own top before its history, and to its own bottom after it. */
function scrollsRoom({ buffer }: Terminal, host: HTMLElement, down: number): boolean {
  return down < 0 ? host.scrollTop > 0 : buffer.active.viewportY === buffer.active.baseY;
}

export function forwardWheel(
  terminal: Terminal,
  host: HTMLElement,
  { send, inControl, scrollsPane }: InputTarget,
): void {
  let unscrolled = 0;
  function wheel(event: WheelEvent): void {
    if (inControl() && !event.ctrlKey && readsMouse(terminal)) return;
    event.stopPropagation();
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (event.ctrlKey || sideways || (!scrollsPane() && scrollsRoom(terminal, host, event.deltaY))) return;
    event.preventDefault();
    const rowHeight = screenOf(terminal).height / terminal.rows;
    unscrolled += event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY / rowHeight : event.deltaY;
    const lines = Math.trunc(unscrolled);
    if (lines === 0) return;
    unscrolled -= lines;
    send({ scroll: lines < 0 ? "up" : "down", lines: Math.min(Math.abs(lines), 1000), ...cellAt(terminal, event) });
  }
  host.addEventListener("wheel", wheel, { capture: true, passive: false });
}

/** A finger that moves up or down scrolls the pane's history, as a wheel does. */
export function forwardSwipes(terminal: Terminal, host: HTMLElement, { send }: InputTarget): void {
  let from = 0;
  function start({ touches: [finger], target }: TouchEvent): void {
    from = finger?.clientY ?? 0;
    // A touch's events go to the element where it began, even after a new frame has removed that element.
    const lifted = new AbortController();
    target?.addEventListener("touchmove", (event) => move(event as TouchEvent), {
      passive: true,
      signal: lifted.signal,
    });
    for (const type of ["touchend", "touchcancel"]) target?.addEventListener(type, () => lifted.abort(), lifted);
  }
  function move({ touches: [finger, second] }: TouchEvent): void {
    if (!finger || second) return;
    const rowHeight = screenOf(terminal).height / terminal.rows;
    const lines = Math.trunc((from - finger.clientY) / rowHeight);
    if (lines === 0) return;
    from -= lines * rowHeight;
    if (lines < 0 && scrollsRoom(terminal, host, lines)) return;
    send({ scroll: lines < 0 ? "up" : "down", lines: Math.abs(lines), ...cellAt(terminal, finger) });
  }
  host.addEventListener("touchstart", start, { capture: true, passive: true });
}

/** Sends every click and drag, as herdr's frames carry no mouse modes. herdr drops those that the program ignores. */
export function offerButtons(terminal: Terminal, target: InputTarget): void {
  terminal.element?.addEventListener("mousedown", (press) => {
    const button = BUTTONS[press.button];
    // The click that takes control resizes the pane, so it would land on something else.
    if (!button || press.shiftKey || readsMouse(terminal) || !target.inControl() || target.scrolledBack()) return;
    // A press that is only repeated for xterm.js was offered when the person made it.
    if (!press.isTrusted) return;
    let last = "";
    const offer = (mouse: MouseInput["mouse"], event: MouseEvent): void => {
      const cell = cellAt(terminal, event);
      if (!target.inControl() || (mouse === "drag" && JSON.stringify(cell) === last)) return;
      last = JSON.stringify(cell);
      target.send({ mouse, button, ...cell, ctrl: event.ctrlKey, alt: event.altKey });
    };
    const held = new AbortController();
    offer("down", press);
    document.addEventListener("mousemove", (event) => offer("drag", event), { capture: true, signal: held.signal });
    const release = (event: MouseEvent): void => {
      held.abort();
      offer("up", event);
    };
    document.addEventListener("mouseup", release, { signal: held.signal });
    // A context menu swallows the mouseup event.
    document.addEventListener("contextmenu", release, { signal: held.signal });
  });
}
