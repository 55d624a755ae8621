import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "../ui/icon.tsx";
import "./fold.css";

interface Props {
  heading: ComponentChildren;
  startsOpen?: boolean;
  /** The contents, which are drawn only while the fold is open. */
  children: ComponentChildren;
}

export function Fold({ heading, startsOpen = false, children }: Props): VNode {
  const [open, setOpen] = useState(startsOpen);
  return (
    <>
      <button type="button" class="fold" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name="chevron" />
        {heading}
      </button>
      {open && <div class="unfolded">{children}</div>}
    </>
  );
}
