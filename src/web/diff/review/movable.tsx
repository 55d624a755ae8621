import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** A portal's container, which keeps its contents' state and focus as it moves from one `MovableSlot` to another. */
export class Movable {
  readonly element = document.createElement("div");
  private focused?: HTMLElement;

  enter(slot: Element): () => void {
    slot.append(this.element);
    this.focused?.focus({ preventScroll: true });
    return () => {
      this.focused = this.element.querySelector<HTMLElement>(":focus") ?? undefined;
    };
  }
}

export function MovableSlot({ holds }: { holds: Movable }): VNode {
  const slot = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (slot.current ? holds.enter(slot.current) : undefined), [holds]);
  return <div ref={slot} />;
}
