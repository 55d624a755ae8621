import type { VNode } from "preact";
import { counted } from "../../text/count.ts";
import { useAgentScreen, useWorld } from "../state/parts.ts";
import type { Row } from "../state/rows.ts";
import "./change-count.css";

/** Shows how many lines the agent's branch adds and removes, if it is known to change any file. */
export function ChangeCount({ row }: { row: Row }): VNode | null {
  const count = useWorld().changes.value[row.key];
  if (!count?.files) return null;
  if (count.added + count.removed === 0) return <span class="change-count">{counted(count.files, "file")}</span>;
  return (
    <span class="change-count">
      <span class="added">+{count.added}</span> <span class="removed">−{count.removed}</span>
    </span>
  );
}

export function ChangesButton({ row }: { row: Row }): VNode | null {
  const agentScreen = useAgentScreen();
  const count = useWorld().changes.value[row.key];
  if (!count?.files) return null;
  return (
    <button
      type="button"
      class="changes-button"
      data-way="d"
      title={`Review the changes to ${counted(count.files, "file")}`}
      onClick={() => agentScreen.choose(row, "changes")}
    >
      <span class="spoken">Changes </span>
      <ChangeCount row={row} />
    </button>
  );
}
