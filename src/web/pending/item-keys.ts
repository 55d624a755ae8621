import { isLetter, isTyping } from "../ui/keys.ts";

/** Returns the part of an item that a key operates: a button or an option to press, or a text box to focus. */
export function partFor(event: KeyboardEvent): HTMLElement | undefined {
  if (isTyping(event) || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return undefined;
  const parts = (event.currentTarget as Element).querySelectorAll<HTMLElement>("[data-key]");
  return [...parts].find(({ dataset }) => isLetter(event, dataset.key ?? ""));
}
