import type { VNode } from "preact";
import { Tail } from "../../ui/tail.tsx";
import { parentFolder } from "./paths.ts";
import "./breadcrumbs.css";

export function Breadcrumbs({ path }: { path: string }): VNode {
  const folder = parentFolder(path.replace(/\/$/, ""));
  return (
    <Tail class="file-trail" title={path}>
      {folder}
      <b>{path.slice(folder.length)}</b>
    </Tail>
  );
}
