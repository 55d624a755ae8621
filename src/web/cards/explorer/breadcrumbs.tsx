import type { VNode } from "preact";
import { parentFolder } from "./paths.ts";
import "./breadcrumbs.css";

export function Breadcrumbs({ path }: { path: string }): VNode {
  const folder = parentFolder(path.replace(/\/$/, ""));
  return (
    <span class="file-trail" title={path}>
      <bdi>
        {folder}
        <b>{path.slice(folder.length)}</b>
      </bdi>
    </span>
  );
}
