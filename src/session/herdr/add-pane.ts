import { OvviError } from "../../protocol/errors.ts";
import type { NewPane, Placement } from "../session.ts";
import type { HerdrWire } from "./wire.ts";

/** Adds a pane and returns its id. herdr starts a program only in a new tab, so the pane begins in a tab of its own. */
export async function addPane(
  wire: HerdrWire,
  { label, argv }: NewPane,
  { near, way, cwd, checkWanted }: Placement,
): Promise<string> {
  const { pane: neighbour } = await wire.call("pane.get", { pane_id: near });
  const { workspace_id, tab_id } = neighbour;
  const root = { type: "pane", label, cwd, command: argv } as const;
  checkWanted?.();
  const { layout } = await wire.call("layout.apply", { workspace_id, focus: false, root });
  const { pane_id } = layout.root;
  try {
    if (way === "tab") {
      const { tabs } = await wire.call("tab.list", { workspace_id });
      const insert_index = tabs.findIndex((tab) => tab.tab_id === tab_id) + 1;
      if (tabs[insert_index]?.tab_id !== layout.tab_id)
        await wire.call("tab.move", { tab_id: layout.tab_id, insert_index });
      return pane_id;
    }
    const destination = { type: "tab", tab_id, target_pane_id: neighbour.pane_id, split: way } as const;
    const { move_result: moved } = await wire.call("pane.move", { pane_id, focus: false, destination });
    if (moved.changed) return moved.pane.pane_id;
    const cause = moved.reason === "zoomed_tab" ? "its tab is zoomed" : moved.reason;
    throw new OvviError("failed", `herdr puts no pane beside ${neighbour.pane_id}: ${cause}; try --tab`);
  } catch (error) {
    await wire.call("pane.close", { pane_id }).catch(() => {});
    throw error;
  }
}
