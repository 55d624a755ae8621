import type { VNode } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { useModule } from "../ui/use-module.ts";
import "./item-text.css";

/** Shows an agent's Markdown, as plain text until the renderer has loaded or if the renderer fails. */
export function ItemText({ text }: { text: string }): VNode {
  const [failed] = useErrorBoundary();
  return <div class="item-text">{failed ? <p>{text}</p> : <Rendered text={text} />}</div>;
}

function Rendered({ text }: { text: string }): VNode {
  const module = useModule(true, () => import("../text/markdown.tsx"));
  return module ? <module.Markdown text={text} /> : <p>{text}</p>;
}
