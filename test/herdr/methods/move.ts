import * as v from "valibot";
import { layoutRects, layoutUpdated, paneInfo, tabClosed, tabInfo, workspaceInfo } from "../server/describe.ts";
import { direction, flag, maybeText, method, text } from "../server/method.ts";
import type { Pane } from "../server/pane.ts";
import { notFound } from "../server/refusal.ts";
import type { Session } from "../server/session.ts";
import type { Tab } from "../server/workspace.ts";

const Destination = v.variant("type", [
  v.object({
    type: v.literal("tab"),
    tab_id: text,
    target_pane_id: maybeText,
    split: direction,
    ratio: v.nullish(v.number()),
  }),
  v.object({ type: v.literal("new_tab"), workspace_id: maybeText, label: maybeText }),
  v.object({ type: v.literal("new_workspace"), label: maybeText, tab_label: maybeText }),
]);
type Destination = v.InferOutput<typeof Destination>;

function origin(pane: Pane) {
  return { previous_pane_id: pane.id, previous_workspace_id: pane.tab.workspace.id, previous_tab_id: pane.tab.id };
}

/** A move that herdr will not make is a success that changes nothing. */
function quietRefusal(session: Session, pane: Pane, destination: Destination) {
  const refuse = (reason: string, target: Tab) => ({
    changed: false,
    reason,
    ...origin(pane),
    pane: paneInfo(session, pane),
    source_layout: layoutRects(pane.tab),
    target_layout: layoutRects(target),
    focused_pane_id: target.focused.id,
  });
  if (pane.tab.zoomed) return refuse("zoomed_tab", pane.tab);
  if (destination.type !== "tab") return undefined;
  const target = session.tab(destination.tab_id);
  if (target === pane.tab) return refuse("same_tab", target);
  return target.zoomed ? refuse("zoomed_tab", target) : undefined;
}

/** Each branch resolves its targets first, so that an error leaves the pane where it was. */
function relocate(session: Session, pane: Pane, destination: Destination) {
  if (destination.type === "tab") {
    const tab = session.tab(destination.tab_id);
    const beside = session.findPane(destination.target_pane_id ?? tab.focused.id);
    if (beside?.tab !== tab) return notFound("target_pane", destination.target_pane_id);
    pane.tab.remove(pane);
    tab.split(beside, pane, destination.split, destination.ratio);
    return;
  }
  const [workspace, label] =
    destination.type === "new_tab"
      ? [session.workspace(destination.workspace_id ?? pane.tab.workspace.id), destination.label]
      : [session.addWorkspace(destination.label), destination.tab_label];
  pane.tab.remove(pane);
  workspace.addTab(++workspace.issued.tabs, pane, label);
}

function move(session: Session, pane: Pane, destination: Destination, focus: boolean) {
  const source = pane.tab;
  const previous = origin(pane);
  relocate(session, pane, destination);
  const target = pane.tab;
  if (target.workspace !== source.workspace) {
    pane.aliases.push(pane.id);
    pane.id = target.workspace.nextPaneId();
  }
  session.dropIfEmpty(source.workspace);
  if (focus) session.focusPane(pane);

  const sourceKept = source.workspace.tabs.includes(source);
  const moved = {
    ...previous,
    pane: paneInfo(session, pane),
    created_workspace: destination.type === "new_workspace" ? workspaceInfo(session, target.workspace) : undefined,
    created_tab: destination.type === "tab" ? undefined : tabInfo(session, target),
    closed_workspace_id: source.workspace.tabs.length > 0 ? undefined : source.workspace.id,
    closed_tab_id: sourceKept ? undefined : source.id,
  };
  const { events } = session;
  if (!sourceKept) tabClosed(session, source);
  if (moved.closed_workspace_id) events.emit("workspace_closed", { workspace_id: moved.closed_workspace_id });
  if (moved.created_workspace) events.emit("workspace_created", { workspace: moved.created_workspace });
  if (moved.created_tab) events.emit("tab_created", { tab: moved.created_tab });
  events.emit("pane_moved", moved);
  if (sourceKept) layoutUpdated(session, source);
  layoutUpdated(session, target);
  return {
    changed: true,
    ...moved,
    source_layout: sourceKept ? layoutRects(source) : undefined,
    target_layout: layoutRects(target),
    focused_pane_id: target.focused.id,
  };
}

export const moveMethods = {
  "pane.move": method(
    { pane_id: text, destination: Destination, focus: flag },
    ({ pane_id, destination, focus }, session) => {
      const pane = session.pane(pane_id);
      const move_result = quietRefusal(session, pane, destination) ?? move(session, pane, destination, focus);
      return { type: "pane_move", move_result };
    },
  ),
};
