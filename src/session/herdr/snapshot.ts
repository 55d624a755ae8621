import { shorten } from "../../protocol/text.ts";
import type { Pane, Space, Tab } from "../session.ts";
import type { HerdrPane, Snapshot } from "./replies.ts";

/** herdr allows labels of any length. This limit is above the longest label of a card. */
const MAX_LABEL = 1200;
const MAX_TITLE = 200;

export function reportedPane(pane: HerdrPane): Pane {
  const title = pane.title ?? pane.terminal_title_stripped ?? pane.terminal_title;
  return {
    id: pane.pane_id,
    tab: pane.tab_id,
    space: pane.workspace_id,
    agent: pane.agent ?? undefined,
    status: pane.agent_status,
    label: pane.label ? shorten(pane.label, MAX_LABEL) : undefined,
    title: title ? shorten(title, MAX_TITLE) : undefined,
    cwd: pane.foreground_cwd ?? pane.cwd ?? undefined,
    terminal: pane.terminal_id,
    conversation: pane.agent_session ?? undefined,
    rows: pane.scroll?.viewport_rows,
  };
}

export function snapshotSpaces(snapshot: Snapshot, panes: ReadonlyMap<string, Pane>): Space[] {
  const layouts = new Map(snapshot.layouts.map((layout) => [layout.tab_id, layout]));
  const tabs = Map.groupBy(snapshot.tabs, (tab) => tab.workspace_id);
  return snapshot.workspaces.map(({ workspace_id, label }) => ({
    id: workspace_id,
    label: shorten(label, MAX_TITLE),
    tabs: (tabs.get(workspace_id) ?? []).map(({ tab_id, label }) => ({
      id: tab_id,
      label: shorten(label, MAX_TITLE),
      focused: tab_id === snapshot.focused_tab_id,
      panes: panesWithRects(layouts.get(tab_id), panes),
    })),
  }));
}

function panesWithRects(
  layout: Snapshot["layouts"][number] | undefined,
  panes: ReadonlyMap<string, Pane>,
): Tab["panes"] {
  if (!layout) return [];
  const { area } = layout;
  const [across, down] = [Math.max(area.width, 1), Math.max(area.height, 1)];
  return layout.panes.flatMap(({ pane_id, rect: { x, y, width, height } }) => {
    const pane = panes.get(pane_id);
    const rect = { x: (x - area.x) / across, y: (y - area.y) / down, width: width / across, height: height / down };
    return pane ? { ...pane, rect, cols: width } : [];
  });
}
