import type { ComponentChildren, VNode } from "preact";
import { Button } from "../ui/button.tsx";
import "./click-request.css";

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
        <Button onClick={cancel}>Cancel</Button>
        {agree}
      </div>
    </article>
  );
}
