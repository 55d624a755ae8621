import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ItemText } from "../pending/item-text.tsx";
import "./last-message.css";

/** Shows the start of an agent's last message as Markdown, and the rest in place when the person asks. */
export function LastMessage({ text }: { text: string }): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  const [isCut, setCut] = useState(false);
  const [unfolded, setUnfolded] = useState(false);
  // Drawing Markdown is slow enough that a long list does it only for the rows in sight.
  useLayoutEffect(() => {
    const observer = new IntersectionObserver((entries) => entries.some((one) => one.isIntersecting) && setNear(true));
    if (!isNear) observer.observe(frame.current as Element);
    return () => observer.disconnect();
  }, [isNear]);
  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    const observer = new ResizeObserver(() => setCut(element.scrollHeight > element.clientHeight + 1));
    if (isNear) observer.observe(element.firstElementChild as Element);
    return () => observer.disconnect();
  }, [isNear]);

  return (
    <div class="last-message" data-unfolded={unfolded || undefined} data-cut={(isCut && !unfolded) || undefined}>
      <div
        class="said"
        ref={frame}
        onFocusIn={({ target }) => (target as Element).matches(":focus-visible") && isCut && setUnfolded(true)}
      >
        {isNear ? <ItemText text={text} /> : <div>{text.slice(0, 400)}</div>}
      </div>
      {(isCut || unfolded) && (
        <button type="button" data-way="e" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
          {unfolded ? "Show less" : "Show all"}
        </button>
      )}
    </div>
  );
}
