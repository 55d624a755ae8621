import type { ComponentChildren, VNode } from "preact";

/** Stands where there is nothing to show, and says what to do about it. */
export function EmptyState({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty-state" role="status">
      <h2>{title}</h2>
      {children}
    </div>
  );
}
