import { isLetter, isTyping } from "../ui/keys.ts";

/** The keys that press a button of the row: its terminal, conversation, reply, changes, whole message and tick. */
const WAYS = ["t", "c", "r", "d", "e", "s"];

/** Focuses an item, or a row's first item if it has any, so that the agent's next item never inherits the focus. */
export function focusStopNamed(list: HTMLElement, id: string): void {
  const named = (attribute: string): HTMLElement | null => list.querySelector(`[${attribute}="${CSS.escape(id)}"]`);
  const row = named("data-row");
  focusStop(named("data-item") ?? row?.querySelector<HTMLElement>(".pending-item") ?? row ?? list);
}

/** Handles the keys that move between rows or press a row's buttons. An item has its own keys. */
export function pressInList(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  if (event.key === "Escape" && isTyping(event)) target.closest<HTMLElement>(".pending-item, [data-row]")?.focus();
  if (event.defaultPrevented || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  // The arrow keys belong to a choice among radio buttons, and to text that scrolls.
  const arrow = target.matches("input, .whole") ? "" : event.key;
  const step = arrow === "ArrowDown" || isLetter(event, "j") ? 1 : arrow === "ArrowUp" || isLetter(event, "k") ? -1 : 0;
  const way = (letter: string): HTMLElement | null | undefined =>
    target.closest("[data-row]")?.querySelector(`[data-way="${letter}"]`);
  const letter = WAYS.find((letter) => isLetter(event, letter));

  if (step) move(event.currentTarget as HTMLElement, target, step);
  else if (letter) way(letter)?.click();
  else if (event.key === "Enter" && target.matches(".pending-item:has([data-opens])"))
    target.querySelector<HTMLElement>("[data-opens] button")?.click();
  else if (event.key === "Enter" && target.matches("[data-row], .pending-item")) (way("c") ?? way("t"))?.click();
  else return;
  event.preventDefault();
}

function move(list: HTMLElement, from: HTMLElement, step: number): void {
  const stops = [...list.querySelectorAll<HTMLElement>(".pending-item, [data-row]:not(:has(.pending-item))")];
  const here = from.closest(".pending-item, [data-row]");
  const at = stops.findIndex((stop) => here?.contains(stop));
  focusStop(stops[at === -1 ? 0 : at + step]);
}

function focusStop(stop: HTMLElement | undefined): void {
  stop?.focus({ preventScroll: true });
  const row = stop?.closest("[data-row]");
  for (const part of [row, stop]) part?.scrollIntoView({ block: "nearest" });
  // A tall item must not push the name of its sender out of sight.
  if (stop === row?.querySelector(".pending-item")) row?.querySelector("header")?.scrollIntoView({ block: "nearest" });
}
