import type { VNode } from "preact";
import type { FileDiff } from "./file.ts";
import "./labels.css";

export function Counts({ added, removed }: { added: number; removed: number }): VNode {
  return (
    <span class="counts">
      {added > 0 && <span class="plus">+{added.toLocaleString()}</span>}
      {removed > 0 && <span class="minus">−{removed.toLocaleString()}</span>}
    </span>
  );
}

export function StatusMark({ status }: Pick<FileDiff, "status">): VNode {
  return (
    <span class={`mark ${status}`} role="img" aria-label={status} title={status}>
      {status === "conflicted" ? "!" : status[0]?.toUpperCase()}
    </span>
  );
}

/** The name comes before the folder, so that a narrow space cuts off the folder. */
export function FileName({ path }: { path: string }): VNode {
  const cut = path.lastIndexOf("/", path.length - 2);
  return (
    <span class="name" title={path}>
      <bdi>{path.slice(cut + 1)}</bdi> {cut > 0 && <bdi class="folder">{path.slice(0, cut)}</bdi>}
    </span>
  );
}
