import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { ChatEntry } from "../../agents/model.ts";
import type { Unended } from "./call.tsx";
import { FoldButton } from "./fold.tsx";
import { summariseRun } from "./run-summary.ts";

interface Props {
  entries: readonly ChatEntry[];
  unended: Unended;
  open: boolean;
  toggle(): void;
}

/** The line that stands for a run. */
export function RunHeading({ entries, unended, open, toggle }: Props): VNode {
  const { words, failed, denied, unended: left, added, removed } = useMemo(() => summariseRun(entries), [entries]);
  return (
    <div data-id={entries[0]?.id} data-kind="run">
      <FoldButton open={open} toggle={toggle}>
        <span class="deeds">
          {words}
          {left > 0 && ` · ${left} ${unended === "no result" ? "with no result" : unended}`}
        </span>
        {added > 0 && <span class="plus">+{added}</span>}
        {removed > 0 && <span class="minus">−{removed}</span>}
        {failed > 0 && <span class="minus failures">{failed} failed</span>}
        {denied > 0 && <span class="minus failures">{denied} denied</span>}
      </FoldButton>
    </div>
  );
}
