import type { ComponentChildren, VNode } from "preact";
import "./empty-state.css";

/** Fills a space that has nothing to show, and says what to do about that. */
export function EmptyState({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty-state" role="status">
      <h2>{title}</h2>
      {children}
    </div>
  );
}
