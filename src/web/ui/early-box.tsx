import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useBrowserState } from "../state/parts.ts";

/** `early` holds what the person has typed while the screen's code was fetched. */
export interface EarlyProps {
  early: { text: string };
}

/** Takes the keys while a screen loads, because a person at a keyboard types straight after the click. */
export function EarlyBox({ early }: EarlyProps): VNode {
  const { phone } = useBrowserState();
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => void (phone.value || box.current?.focus()), []);
  return (
    <textarea
      ref={box}
      class="spoken"
      aria-label="Loading"
      data-main-focus
      onInput={({ currentTarget }) => Object.assign(early, { text: currentTarget.value })}
    />
  );
}
