import type { VNode } from "preact";
import { useBrowserState } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import "./screen-reader.css";

/** A page cannot detect a screen reader, and keeping text for one slows a terminal, so the person turns the mode on. */
export function ScreenReaderSwitch(): VNode {
  const browserState = useBrowserState();
  const on = browserState.screenReader.value;
  return (
    <Button class="screen-reader" aria-pressed={on} onClick={() => browserState.setScreenReader(!on)}>
      Screen reader mode
    </Button>
  );
}
