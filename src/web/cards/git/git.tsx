import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { PaneContentProps } from "../../shell/pane-content.tsx";
import { usePage } from "../../state/page.ts";
import { Blank } from "../../ui/blank.tsx";
import { useChange } from "./change.ts";
import { DiffView } from "./diff-view.tsx";

export function Git({ at, visible }: PaneContentProps): VNode {
  const { screen } = usePage();
  const { change, fault } = useChange(at, visible);
  useEffect(() => screen.report(at, { error: fault }), [fault]);

  if (change && (change.files.length > 0 || change.commit || change.leftOut)) {
    return <DiffView change={change} fault={fault} />;
  }
  if (fault) {
    return (
      <Blank title="The changes cannot be shown">
        <p class="cause">{fault}</p>
      </Blank>
    );
  }
  if (!change) return <p class="git-reading">Reading the changes…</p>;
  return (
    <Blank title="No uncommitted changes">
      <p>Edits appear here as they are saved.</p>
    </Blank>
  );
}
