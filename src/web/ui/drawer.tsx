import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useRouter } from "../state/parts.ts";
import { IconButton } from "./button.tsx";
import "./drawer.css";

/** A panel at the window's edge. It has the focus while it is open, and gives it back. */
export function Drawer(props: {
  title: string;
  closeLabel: string;
  action?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  const router = useRouter();
  const element = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    element.current?.focus();
    return () => opener?.focus();
  }, []);

  return (
    <aside class="drawer" aria-label={props.title} data-region data-steady tabIndex={-1} ref={element}>
      <header>
        <h2>{props.title}</h2>
        {props.action}
        <IconButton icon="close" label={props.closeLabel} onClick={() => router.closePanel()} />
      </header>
      {props.children}
    </aside>
  );
}
