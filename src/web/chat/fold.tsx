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
      <FoldButton open={open} toggle={() => setOpen(!open)}>
        {heading}
      </FoldButton>
      {open && <div class="unfolded">{children}</div>}
    </>
  );
}

export function FoldButton({
  open,
  toggle,
  children,
}: {
  open: boolean;
  toggle(): void;
  children: ComponentChildren;
}): VNode {
  return (
    <button type="button" class="fold" aria-expanded={open} onClick={toggle}>
      <Icon name="chevron" />
      {children}
    </button>
  );
}
