import type { VNode } from "preact";
import type { PendingItem } from "../../attention/kinds/table.ts";
import { nameHidden } from "../text/hidden.ts";
import "./edited-path.css";

export function editedFileName({ payload: { path } }: PendingItem<"edit">): string {
  return nameHidden(path.slice(path.lastIndexOf("/") + 1));
}

/** Shows the full path, because nothing else tells the person which file Done writes. */
export function EditedPath({ item }: { item: PendingItem<"edit"> }): VNode {
  return (
    <p class="edited-path">
      <bdi>{nameHidden(item.payload.path)}</bdi>
      {item.confined && <strong>A sandbox asks for this. Done writes this file even if the sandbox may not.</strong>}
    </p>
  );
}
