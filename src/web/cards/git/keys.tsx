import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isLetter, isShortcut } from "../../ui/keys.ts";
import "./keys.css";

const KEYS = {
  j: "Next file",
  k: "Previous file",
  n: "Next hunk",
  p: "Previous hunk",
  v: "Viewed",
  x: "Fold",
  "/": "Find",
  "?": "These keys",
};
type Key = keyof typeof KEYS;

function pressedKey(event: KeyboardEvent): Key | undefined {
  if (isShortcut(event, "f")) return "/";
  const inBox = (event.target as Element).matches("textarea, select, input:not([type=checkbox])");
  if (inBox || event.ctrlKey || event.metaKey || event.altKey) return undefined;
  return (Object.keys(KEYS) as Key[]).find((key) => isLetter(event, key));
}

/** Listens for the keys anywhere in the pane that holds `inside`. */
export function useKeys(inside: RefObject<HTMLElement | null>, actions: Record<Key, () => void>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    const pane = inside.current?.closest<HTMLElement>(".pane");
    function press(event: KeyboardEvent): void {
      const key = pressedKey(event);
      if (!key) return;
      event.preventDefault();
      // The focus moves first, because the action may fold away the focused element.
      inside.current?.focus({ preventScroll: true });
      latest.current[key]();
    }
    pane?.addEventListener("keydown", press);
    return () => pane?.removeEventListener("keydown", press);
  }, []);
}

export function KeyList(): VNode {
  return (
    <ul class="key-list" aria-label="Keys">
      {Object.entries(KEYS).map(([key, action]) => (
        <li key={key}>
          <kbd>{key}</kbd> {action}
        </li>
      ))}
    </ul>
  );
}
