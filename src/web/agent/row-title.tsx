import type { VNode } from "preact";
import type { Names } from "../state/names.ts";
import "./row-title.css";

/** Shows a title in one line. If that is too short, the words that tell it from a like title stay in sight. */
export function RowTitle({ row: { title, differsAt } }: { row: Names }): VNode {
  if (!differsAt) return <span class="name">{title}</span>;
  return (
    <span class="name split-title">
      <span>{title.slice(0, differsAt)}</span>
      <span>{title.slice(differsAt)}</span>
    </span>
  );
}
