import { useEffect } from "preact/hooks";
import { useHome, useRouter } from "../state/parts.ts";
import { isComposing, isShortcut } from "../ui/keys.ts";

/** Handles the keys that work anywhere in the window. */
export function useShortcuts(): void {
  const router = useRouter();
  const home = useHome();
  useEffect(() => {
    function press(event: KeyboardEvent): void {
      // In a terminal, Ctrl+K and Escape belong to the running program.
      const inTerminal = event.target instanceof Element && event.target.closest(".xterm") !== null;
      if (isComposing(event)) return;
      if (isShortcut(event, "k") && (event.metaKey || !inTerminal || event.shiftKey)) {
        router.togglePanel("palette");
      } else if (event.key === "F6") focusRegion(event.shiftKey ? -1 : 1);
      else if (event.key === "F8") {
        router.closePanel();
        if (!focusOwnItem(event.shiftKey ? -1 : 1)) home.next(event.shiftKey ? -1 : 1);
      } else if (event.key === "Escape" && router.panel.value && !inTerminal) router.closePanel();
      else return;
      event.preventDefault();
      event.stopPropagation();
    }
    addEventListener("keydown", press, true);
    return () => removeEventListener("keydown", press, true);
  }, [router, home]);
}

/** Moves the focus to another region. A terminal or an editor takes Tab, so this is the keyboard's way out of one. */
function focusRegion(step: number): void {
  const regions = [...document.querySelectorAll<HTMLElement>("[data-region]")].filter((region) =>
    region.checkVisibility({ visibilityProperty: true }),
  );
  const at = regions.findIndex((region) => region.contains(document.activeElement));
  regions.at((at === -1 ? Math.min(step, 0) : at + step) % regions.length)?.focus();
}

/** On an agent's screen, F8 goes through what that agent asks before it leaves for Home. */
function focusOwnItem(step: 1 | -1): boolean {
  const all = [...document.querySelectorAll<HTMLElement>(".screen > .agent-foot .pending-item")];
  const items = (step > 0 ? all : all.toReversed()).filter((item) => item.checkVisibility());
  const next = items[items.findIndex((item) => item.contains(document.activeElement)) + 1];
  next?.focus();
  return next !== undefined;
}
