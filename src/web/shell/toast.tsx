import type { VNode } from "preact";
import { useToasts } from "../state/parts.ts";
import "./toast.css";

/** Says for a few seconds what came of the person's action. It lies over the bar's title, and takes no click. */
export function Toast(): VNode {
  const text = useToasts().text.value;
  return (
    <div class="toasts" role="status">
      {text && <p class="toast">{text}</p>}
    </div>
  );
}
