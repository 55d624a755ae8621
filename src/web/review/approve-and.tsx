import type { VNode } from "preact";
import { useId, useRef } from "preact/hooks";
import { useWorld } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { stepByArrow } from "../ui/keys.ts";
import "./approve-and.css";

const WIDTH_PX = 280;

/** Approves with one of the quick replies as the note, such as "Commit this". */
export function ApproveAnd({ disabled, approve }: { disabled: boolean; approve(reply: string): void }): VNode {
  const replies = useWorld().quickReplies.value;
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  function choose(reply: string): void {
    menu.current?.hidePopover();
    approve(reply);
  }
  function place(opener: HTMLElement): void {
    const { top, right } = opener.getBoundingClientRect();
    menu.current?.style.setProperty(
      "inset",
      `auto ${Math.max(8, innerWidth - Math.max(right, WIDTH_PX + 8))}px ${innerHeight - top + 4}px auto`,
    );
  }
  return (
    <>
      <Button disabled={disabled} popovertarget={id} onClick={({ currentTarget }) => place(currentTarget)}>
        Approve and…
      </Button>
      <div
        id={id}
        class="window-menu approve-and"
        role="toolbar"
        aria-label="Approve and"
        popover="auto"
        ref={menu}
        onKeyDown={stepByArrow("button", "ArrowUp", "ArrowDown")}
      >
        <p class="source">Approve, and tell the agent:</p>
        {replies.map((reply) => (
          <button key={reply} type="button" class="row" disabled={disabled} onClick={() => choose(reply)}>
            {reply}
          </button>
        ))}
      </div>
    </>
  );
}
