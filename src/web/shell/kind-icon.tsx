import type { VNode } from "preact";
import { pageKind } from "../cards/kinds.ts";
import { Icon, StrokeIcon } from "../ui/icon.tsx";

/** `kind` is a pane's: that of its card, or else what runs in it. */
export function KindIcon({ kind }: { kind: string }): VNode {
  return kind === "agent" || kind === "terminal" ? <Icon name={kind} /> : <StrokeIcon strokes={pageKind(kind).icon} />;
}
