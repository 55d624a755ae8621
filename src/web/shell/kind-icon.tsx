import type { VNode } from "preact";
import { pageKind } from "../cards/kinds.ts";
import { Icon } from "../ui/icon.tsx";

/** `kind` is a pane's: that of its card, or else what runs in it. */
export function KindIcon({ kind }: { kind: string }): VNode {
  return <Icon name={kind === "agent" || kind === "terminal" ? kind : pageKind(kind).icon} />;
}
