import type { VNode } from "preact";
import { EmptyState } from "../../ui/empty-state.tsx";

const LIVE_TITLES: Record<string, string> = {
  uncommitted: "No uncommitted changes",
  branch: "No changes on this branch",
  reviewed: "No changes since the last review",
  round: "No changes since that round",
};

/** Says why a card has no file to show. */
export function NoFiles({
  change,
  fault,
  ignoreSpace,
}: {
  change: string;
  fault?: string;
  ignoreSpace: boolean;
}): VNode {
  if (fault) {
    return (
      <EmptyState title="The changes cannot be shown">
        <p class="cause">{fault}</p>
      </EmptyState>
    );
  }
  if (ignoreSpace) return <EmptyState title="No changes, unless in whitespace" />;
  const title = LIVE_TITLES[change];
  if (title) {
    return (
      <EmptyState title={title}>
        <p>Edits appear here as they are saved.</p>
      </EmptyState>
    );
  }
  if (/^\w+\.\./.test(change)) return <EmptyState title="These two commits have the same files" />;
  return <p class="notes">This commit changes no file.</p>;
}
