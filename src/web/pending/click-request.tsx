import type { ComponentChildren, VNode } from "preact";

interface Props {
  title: string;
  source: string;
  /** The button that agrees. */
  agree: VNode;
  cancel(): void;
  children: ComponentChildren;
}

/** An item that asks for one click. */
export function ClickRequest({ title, source, agree, cancel, children }: Props): VNode {
  return (
    <article class="notice click-request">
      <div class="words">
        <h2>{title}</h2>
        {children}
        <p class="source">Asked by {source}</p>
      </div>
      <div class="actions">
        <button type="button" class="button" onClick={cancel}>
          Cancel
        </button>
        {agree}
      </div>
    </article>
  );
}
