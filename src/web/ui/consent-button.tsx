import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { Button } from "./button.tsx";
import { useSteady } from "./use-steady.ts";

/**
 * A button that agrees to run someone's code, so it must not take a key or a click that was meant for something else.
 * It responds only to a pointer, and only once the button has been in the same place for a moment.
 */
export function ConsentButton(props: { label: string; plain?: boolean; disabled?: boolean; onClick(): void }): VNode {
  const element = useRef<HTMLButtonElement>(null);
  const { steady, checkSteady } = useSteady(element);

  return (
    <Button
      primary={!props.plain}
      title="Takes a click, not a key"
      ref={element}
      disabled={props.disabled}
      aria-disabled={!steady}
      onMouseDown={(event) => event.preventDefault()}
      // `detail` counts the pointer's clicks, and is 0 for a key.
      onClick={(event) => event.detail > 0 && checkSteady() && props.onClick()}
    >
      {props.label}
    </Button>
  );
}
