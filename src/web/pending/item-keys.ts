import { isLetter, isTyping } from "../ui/keys.ts";

/** Returns the part of an item that a key operates: a button or an option to press, or a text box to focus. */
export function partFor(event: KeyboardEvent): HTMLElement | undefined {
  if (isTyping(event) || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return undefined;
  const parts = (event.currentTarget as Element).querySelectorAll<HTMLElement>("[data-key]");
  const keyed = [...parts].filter(({ dataset }) =>
    [dataset.key, dataset.otherKey].some((key) => key && isLetter(event, key)),
  );
  // Each of several questions has a box, and typing in one that is answered would replace its answer.
  return keyed.find((part) => !part.closest("[data-answered]")) ?? keyed.at(-1);
}

/** How far each key scrolls, in heights of the text's box. */
const PAGES = new Map([
  ["PageDown", 0.9],
  ["PageUp", -0.9],
  ["End", Number.POSITIVE_INFINITY],
  ["Home", Number.NEGATIVE_INFINITY],
]);

/** Scrolls an item's long text while the focus is elsewhere in the item. Once that is at its end, the page gets the key. */
export function scrollText(event: KeyboardEvent): void {
  const pages = PAGES.get(event.key);
  const box = (event.currentTarget as Element).querySelector(".whole, .item-text");
  if (!pages || !box || isTyping(event) || event.altKey || event.shiftKey || event.defaultPrevented) return;
  const from = box.scrollTop;
  box.scrollTop = Math.max(0, Math.min(box.scrollHeight, from + pages * box.clientHeight));
  if (box.scrollTop === from) return;
  event.preventDefault();
  box.scrollIntoView({ block: "nearest" });
}
