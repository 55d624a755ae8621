import { brief, shorten } from "../../protocol/text.ts";
import type { Pane, Space, Tab } from "../session.ts";
import type { HerdrPane, Snapshot } from "./replies.ts";

/** herdr allows labels of any length. This limit is above the longest label of a card. */
const MAX_LABEL = 1200;
const MAX_TITLE = 200;
const MAX_NAME_IN_SENDER = 30;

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

/** Says where a pane is by the labels that the person sees, as in `workspace shop, tab 2`, with no more than is needed. */
export function paneWords(spaces: readonly Space[], pane: Pane): string {
  const space = spaces.find(({ id }) => id === pane.space);
  if (!space) return "";
  const tab = space.tabs.find(({ id }) => id === pane.tab);
  // A tab or a pane that is not in the snapshot yet is the newest.
  if (!tab) return `workspace ${labelAmong(spaces, space)}, tab ${space.tabs.length + 1}`;
  const place = tab.panes.findIndex(({ id }) => id === pane.id) + 1 || tab.panes.length + 1;
  return [
    `workspace ${labelAmong(spaces, space)}`,
    space.tabs.length > 1 && `tab ${labelAmong(space.tabs, tab)}`,
    Math.max(tab.panes.length, place) > 1 && `pane ${place}`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** Labels can repeat, so each but the first gets a number. */
function labelAmong<Labelled extends { label: string }>(all: readonly Labelled[], one: Labelled): string {
  const short = ({ label }: Labelled): string => brief(label, MAX_NAME_IN_SENDER);
  const place = all.filter((other) => short(other) === short(one)).indexOf(one) + 1;
  return place > 1 ? `${short(one)} (${place})` : short(one);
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
