import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ItemText } from "../pending/item-text.tsx";
import { useSighted } from "../ui/use-sighted.ts";
import "./last-message.css";

/** Shows the start of an agent's last message as Markdown, and the rest in place when the person asks. */
export function LastMessage({ text, goesOn }: { text: string; goesOn: boolean }): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const [isCut, setCut] = useState(false);
  const [unfolded, setUnfolded] = useState(false);
  // Drawing Markdown is slow enough that a long list does it only for the rows in sight.
  const isNear = useSighted(frame);
  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    const observer = new ResizeObserver(() => setCut(element.scrollHeight > element.clientHeight + 1));
    if (isNear) observer.observe(element.firstElementChild as Element);
    return () => observer.disconnect();
  }, [isNear]);
  useLayoutEffect(() => {
    if (unfolded) frame.current?.closest("[data-row]")?.scrollIntoView({ block: "nearest" });
  }, [unfolded]);

  return (
    <div class="last-message" data-unfolded={unfolded || undefined}>
      <div
        class="said"
        ref={frame}
        onFocusIn={({ target }) => (target as Element).matches(":focus-visible") && isCut && setUnfolded(true)}
      >
        {isNear ? <ItemText text={text} /> : <div>{text.slice(0, 400)}</div>}
        {goesOn && unfolded && <p class="source">The rest of this message is in the agent's conversation.</p>}
      </div>
      {(isCut || unfolded) && (
        <button type="button" data-way="e" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
          {unfolded ? "Show less" : "Show all"}
        </button>
      )}
    </div>
  );
}
