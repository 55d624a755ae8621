import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { Pane } from "./pane.ts";
import type { Session } from "./session.ts";
import { mapTree } from "./tree.ts";

const RESTORED_SIZE = { cols: 80, rows: 24 };

function record(session: Session) {
  const leaf = ({ type, id, label, terminal }: Pane) => ({ type, id, label, cwd: terminal.cwd });
  return session.workspaces.map((workspace) => ({
    counter: workspace.counter,
    label: workspace.label,
    issued: workspace.issued,
    focused: workspace === session.focusedWorkspace,
    tabs: workspace.tabs.map((tab) => ({
      number: tab.number,
      label: tab.label,
      zoomed: tab.zoomed,
      active: tab === workspace.activeTab,
      focused: tab.focused.id,
      root: mapTree<Pane, ReturnType<typeof leaf>>(tab.root, leaf),
    })),
  }));
}

export function save(session: Session, file: string) {
  try {
    writeFileSync(`${file}.new`, JSON.stringify(record(session)));
    renameSync(`${file}.new`, file);
  } catch (error) {
    // A test may remove its home before it stops the server.
    console.error(`session not saved: ${error}`);
  }
}

/** Panes come back as plain shells, and ids of workspaces closed at the end of the list are free again. */
export function restore(session: Session, file: string) {
  if (!existsSync(file)) return;
  for (const saved of JSON.parse(readFileSync(file, "utf8")) as ReturnType<typeof record>) {
    const workspace = session.addWorkspace(saved.label, saved.counter);
    workspace.issued = saved.issued;
    session.issuedWorkspaces = Math.max(session.issuedWorkspaces, saved.counter);
    if (saved.focused) session.focusedWorkspace = workspace;
    for (const { number, label, zoomed, active, focused, root } of saved.tabs) {
      const place = { workspace, tabId: workspace.tabId(number), size: RESTORED_SIZE };
      const panes = mapTree(root, (pane) => new Pane(session, { ...place, id: pane.id }, pane));
      const tab = workspace.addTab(number, panes, label);
      tab.zoomed = zoomed;
      tab.focused = tab.panes.find((pane) => pane.id === focused) ?? tab.focused;
      if (active) workspace.activeTab = tab;
    }
  }
  session.announcedFocus = session.focusedTab?.focused;
}
