import { isComposing, isShortcut } from "../../ui/keys.ts";

/** Whether the key is one that leads out of a plugin's frame: F6, or the palette's shortcut. */
export function isWindowKey(event: KeyboardEvent): boolean {
  return !isComposing(event) && (event.key === "F6" || isShortcut(event, "k"));
}

/** A key pressed in a frame never reaches the window, so this replays it on the frame, if the frame has the focus. */
export function pressOn(frame: HTMLElement | null, press: KeyboardEventInit): void {
  const event = new KeyboardEvent("keydown", { ...press, bubbles: true, cancelable: true });
  if (frame && frame === document.activeElement && isWindowKey(event)) frame.dispatchEvent(event);
}
