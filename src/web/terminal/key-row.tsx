import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import type { TerminalInput } from "../../session/terminal.ts";
import { Button } from "../ui/button.tsx";
import "./key-row.css";

const ARROWS = { left: "←", down: "↓", up: "↑", right: "→" } as const;

interface Props {
  /** Whether Ctrl is held for the next key. */
  ctrl: Signal<boolean>;
  send(input: TerminalInput): void;
  focus(): void;
}

/** The keys that an on-screen keyboard lacks. */
export function KeyRow({ ctrl, send, focus }: Props): VNode {
  const key = (label: string, input: TerminalInput, face = label): VNode => (
    <Button aria-label={label} onClick={() => send(input)}>
      {face}
    </Button>
  );
  function hold(): void {
    ctrl.value = !ctrl.value;
    focus();
  }
  return (
    // Preventing the default keeps the focus in the terminal, so the on-screen keyboard stays as it is.
    <div class="key-row" role="toolbar" aria-label="Keys" onMouseDown={(event) => event.preventDefault()}>
      {key("Esc", { text: "\x1b" })}
      {key("Tab", { text: "\t" })}
      <Button primary={ctrl.value} aria-pressed={ctrl.value} onClick={hold}>
        Ctrl
      </Button>
      {(["left", "down", "up", "right"] as const).map((way) => key(`Arrow ${way}`, { keys: [way] }, ARROWS[way]))}
      {key("Enter", { text: "\r" }, "↵")}
    </div>
  );
}
