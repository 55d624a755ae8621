import { isComposing, isShortcut } from "../../ui/keys.ts";

/** The keys that lead out of a plugin's frame: F6, and the palette's. */
export function isWindowKey(event: KeyboardEvent): boolean {
  return !isComposing(event) && (event.key === "F6" || isShortcut(event, "k"));
}

/** A key in a frame never reaches the window, so it is pressed again on the frame, but only while that has the keyboard. */
export function pressOn(frame: HTMLElement | null, press: KeyboardEventInit): void {
  const event = new KeyboardEvent("keydown", { ...press, bubbles: true, cancelable: true });
  if (frame && frame === document.activeElement && isWindowKey(event)) frame.dispatchEvent(event);
}
