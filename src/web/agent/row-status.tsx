import type { VNode } from "preact";
import { STATE_WORDS } from "../../protocol/agent-state.ts";
import { useWorld } from "../state/parts.ts";
import type { Row } from "../state/rows.ts";
import { Since } from "./since.tsx";

/** Shows the row's state and how long it has lasted. That is not known of an agent that is out of reach. */
export function RowStanding({ row }: { row: Row }): VNode {
  const isKnown = useWorld().machine(row.machine)?.state === "connected" && !row.gone;
  return (
    <div class="standing">
      <RowStatus row={row} />
      <Since time={isKnown ? row.since : undefined} />
    </div>
  );
}

/** Shows the row's state as a mark and a word. A `bare` mark has its word only for a screen reader and as a tooltip. */
export function RowStatus({ row, bare }: { row: Row; bare?: boolean }): VNode {
  const world = useWorld();
  function standing(): [tone: string, words: string] {
    if (row.gone) return ["", world.isFull.value ? "ended" : "has moved on"];
    if (!row.agent && row.missed.length > 0) return ["", "missed"];
    if (world.machine(row.machine)?.state !== "connected") return ["away", "not connected"];
    return [row.seen && row.state === "done" ? "idle" : row.state, STATE_WORDS[row.state]];
  }
  const [tone, words] = standing();
  return (
    <span class={`status ${tone}`} title={bare ? words : undefined}>
      {bare ? <span class="spoken">{words}</span> : words}
    </span>
  );
}
