import { basename } from "node:path";
import { withoutSpinner } from "../terminal/detection.ts";
import { STATUSES } from "./agent.ts";
import type { Pane } from "./pane.ts";
import type { Session } from "./session.ts";
import { arrange, mapTree, shortRatio } from "./tree.ts";
import type { Tab, Workspace } from "./workspace.ts";

/** What a 120×40 headless screen leaves beside the sidebar and under the tab bar. */
export const AREA = { x: 26, y: 1, width: 94, height: 39 };

function mostUrgent(panes: Pane[]) {
  return STATUSES.findLast((status) => panes.some((pane) => pane.agent.status === status)) ?? "unknown";
}

export function workspaceInfo(session: Session, workspace: Workspace) {
  const { panes } = workspace;
  const cwd = panes[0]?.terminal.cwd ?? "";
  return {
    workspace_id: workspace.id,
    number: session.workspaces.indexOf(workspace) + 1,
    label: workspace.label ?? (cwd === session.env.HOME ? "~" : basename(cwd) || cwd),
    focused: workspace === session.focusedWorkspace,
    pane_count: panes.length,
    tab_count: workspace.tabs.length,
    active_tab_id: workspace.activeTab.id,
    agent_status: mostUrgent(panes),
    tokens: workspace.tokens.values,
  };
}

export function tabInfo(session: Session, tab: Tab) {
  return {
    tab_id: tab.id,
    workspace_id: tab.workspace.id,
    number: tab.number,
    label: tab.label ?? String(tab.workspace.tabs.indexOf(tab) + 1),
    focused: tab === session.focusedTab,
    pane_count: tab.panes.length,
    agent_status: mostUrgent(tab.panes),
  };
}

export function paneInfo(session: Session, pane: Pane) {
  const { terminal, agent } = pane;
  return {
    pane_id: pane.id,
    terminal_id: terminal.id,
    workspace_id: pane.tab.workspace.id,
    tab_id: pane.tab.id,
    focused: pane === session.focusedTab?.focused,
    cwd: terminal.cwd,
    foreground_cwd: terminal.foregroundCwd,
    label: pane.label,
    agent: agent.kind,
    terminal_title: terminal.title,
    terminal_title_stripped: withoutSpinner(terminal.title),
    agent_status: agent.status,
    tokens: pane.tokens.values,
    agent_session: agent.conversation,
    scroll: terminal.scrollback,
    revision: pane.revision,
  };
}

export function agentInfo(session: Session, pane: Pane) {
  const { label, scroll, ...shared } = paneInfo(session, pane);
  const { name, launch, reported, changeSeq } = pane.agent;
  return {
    ...shared,
    name,
    screen_detection_skipped: reported?.source.startsWith("herdr:") || undefined,
    launch_pending: launch ? true : undefined,
    interactive_ready: name && !launch ? true : undefined,
    state_change_seq: changeSeq,
  };
}

export function agentList(session: Session) {
  return session.panes.filter((pane) => pane.agent.present).map((pane) => agentInfo(session, pane));
}

function layoutHead(tab: Tab) {
  return { workspace_id: tab.workspace.id, tab_id: tab.id, zoomed: tab.zoomed, focused_pane_id: tab.focused.id };
}

export function layoutRects(tab: Tab, showRatio = shortRatio) {
  const { panes, splits } = arrange(tab.root, AREA);
  return {
    ...layoutHead(tab),
    area: AREA,
    panes: panes.map(({ pane, rect }) => ({ pane_id: pane.id, focused: pane === tab.focused, rect })),
    splits: splits.map(({ split, path, rect }, index) => ({
      id: `split_${index}_${path || "root"}`,
      direction: split.direction,
      ratio: showRatio(split.ratio),
      rect,
    })),
  };
}

export function layoutTree(tab: Tab) {
  const leaf = ({ type, id, label, terminal, command }: Pane) => ({
    type,
    pane_id: id,
    label,
    cwd: terminal.cwd,
    command,
  });
  return { ...layoutHead(tab), root: mapTree(tab.root, leaf, shortRatio) };
}

export function paneUpdated(session: Session, pane: Pane) {
  session.events.emit("pane_updated", { pane: paneInfo(session, pane) });
}

export function layoutUpdated(session: Session, tab: Tab) {
  session.events.emit("layout_updated", { layout: layoutRects(tab, Math.fround) });
}

export function tabCreated(session: Session, tab: Tab) {
  session.events.emit("tab_created", { tab: tabInfo(session, tab) });
  for (const pane of tab.panes) session.events.emit("pane_created", { pane: paneInfo(session, pane) });
  layoutUpdated(session, tab);
}

export function tabClosed(session: Session, tab: Tab) {
  session.events.emit("tab_closed", { tab_id: tab.id, workspace_id: tab.workspace.id });
}

/** Runs a change that may take the workspace's last tab, and announces the workspace's end if it does. */
export function mayCloseWorkspace(session: Session, workspace: Workspace, change: () => void) {
  const before = workspaceInfo(session, workspace);
  change();
  if (workspace.tabs.length > 0) return;
  session.events.emit("workspace_closed", { workspace: before, workspace_id: workspace.id });
}
