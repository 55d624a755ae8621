import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { promptStart } from "./prompt-start.ts";

/** What the person wrote. A long prompt shows only its start until it is unfolded. */
export function Prompt({ text }: { text: string }): VNode {
  const [open, setOpen] = useState<boolean>();
  const button = useRef<HTMLButtonElement>(null);
  const start = promptStart(text);
  // Folding takes away what was in view, and the person would be left somewhere below the prompt.
  useLayoutEffect(() => void (open === false && button.current?.scrollIntoView({ block: "nearest" })), [open]);
  return (
    <p>
      {open ? text : (start ?? text)}
      {start !== undefined && (
        <button ref={button} type="button" aria-expanded={open === true} onClick={() => setOpen(!open)}>
          {open ? "Show less" : "Show all"}
        </button>
      )}
    </p>
  );
}
