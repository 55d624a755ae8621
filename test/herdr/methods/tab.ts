import { mayCloseWorkspace, paneInfo, tabClosed, tabCreated, tabInfo } from "../server/describe.ts";
import { count, flag, maybeText, method, ok, shellOptions, text } from "../server/method.ts";
import type { PaneRecipe } from "../server/pane.ts";
import { Refusal } from "../server/refusal.ts";
import type { Session } from "../server/session.ts";
import type { Tab, Workspace } from "../server/workspace.ts";

const target = { tab_id: text };

export function openTab(session: Session, workspace: Workspace, recipe: PaneRecipe, label?: string | null): Tab {
  const number = ++workspace.issued.tabs;
  return workspace.addTab(number, session.newPane(workspace, workspace.tabId(number), recipe), label);
}

function info(session: Session, tab: Tab) {
  return { type: "tab_info", tab: tabInfo(session, tab) };
}

function list(session: Session, tabs: Tab[]) {
  return { type: "tab_list", tabs: tabs.map((tab) => tabInfo(session, tab)) };
}

export const tabMethods = {
  "tab.create": method(
    { workspace_id: maybeText, ...shellOptions, label: maybeText, focus: flag },
    (params, session) => {
      const workspace = session.workspace(params.workspace_id);
      const cwd = params.cwd ?? workspace.activeTab.focused.terminal.cwd;
      const tab = openTab(session, workspace, { cwd, env: params.env }, params.label);
      if (params.focus) session.focusTab(tab);
      tabCreated(session, tab);
      return { type: "tab_created", tab: tabInfo(session, tab), root_pane: paneInfo(session, tab.focused) };
    },
  ),

  "tab.get": method(target, ({ tab_id }, session) => info(session, session.tab(tab_id))),

  "tab.list": method({ workspace_id: maybeText }, ({ workspace_id }, session) =>
    list(session, (workspace_id == null ? session : session.workspace(workspace_id)).tabs),
  ),

  "tab.focus": method(target, ({ tab_id }, session) => {
    const tab = session.tab(tab_id);
    session.focusTab(tab);
    return info(session, tab);
  }),

  "tab.rename": method({ ...target, label: text }, ({ tab_id, label }, session) => {
    const tab = session.tab(tab_id);
    tab.label = label;
    session.events.emit("tab_renamed", { label, tab_id, workspace_id: tab.workspace.id });
    return info(session, tab);
  }),

  "tab.move": method({ ...target, insert_index: count }, ({ tab_id, insert_index }, session) => {
    const tab = session.tab(tab_id);
    const { tabs, id: workspace_id } = tab.workspace;
    if (insert_index > tabs.length) throw new Refusal("tab_move_failed", `there is no gap ${insert_index}`);
    const from = tabs.indexOf(tab);
    const to = insert_index > from ? insert_index - 1 : insert_index;
    tabs.splice(to, 0, ...tabs.splice(from, 1));
    const result = list(session, tabs);
    if (to !== from) session.events.emit("tab_moved", { insert_index, tab_id, tabs: result.tabs, workspace_id });
    return result;
  }),

  "tab.close": method(target, ({ tab_id }, session) => {
    const tab = session.tab(tab_id);
    mayCloseWorkspace(session, tab.workspace, () => {
      session.closeTab(tab);
      tabClosed(session, tab);
    });
    return ok;
  }),
};
