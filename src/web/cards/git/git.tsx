import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { scopeOf } from "../../../comments/scope.ts";
import { useReview } from "../../review/state.ts";
import { usePage } from "../../state/page.ts";
import { paneKey } from "../../state/world.ts";
import { EmptyState } from "../../ui/empty-state.tsx";
import type { PaneContentProps } from "../../ui/pane-props.ts";
import { DiffView } from "./diff-view.tsx";
import { useShownDiff } from "./shown-diff.ts";

export function Git({ at, pane, visible }: PaneContentProps): VNode {
  const { screen } = usePage();
  const { change, fault } = useShownDiff(at, visible);
  const arg = pane.arg ?? "";
  const root = arg.slice(0, arg.lastIndexOf("/ ") + 1) || arg;
  const review = useReview(scopeOf(at.machine, pane.kind, arg), visible);
  useEffect(() => screen.report(at, { error: fault }), [fault]);

  if (change && (change.files.length > 0 || change.commit || change.leftOut)) {
    const placeKey = `ovvi.git.place ${paneKey(at)} ${pane.arg}`;
    return <DiffView key={placeKey} placeKey={placeKey} change={change} fault={fault} root={root} review={review} />;
  }
  if (fault) {
    return (
      <EmptyState title="The changes cannot be shown">
        <p class="cause">{fault}</p>
      </EmptyState>
    );
  }
  if (!change) return <p class="git-reading">Reading the changes…</p>;
  return (
    <EmptyState title="No uncommitted changes">
      <p>Edits appear here as they are saved.</p>
    </EmptyState>
  );
}
