import { mayCloseWorkspace, paneInfo, tabCreated, tabInfo, workspaceInfo } from "../server/describe.ts";
import { flag, maybeText, method, ok, shellOptions, text } from "../server/method.ts";
import type { Session } from "../server/session.ts";
import { TokenReport } from "../server/tokens.ts";
import type { Workspace } from "../server/workspace.ts";
import { openTab } from "./tab.ts";

const target = { workspace_id: text };

function info(session: Session, workspace: Workspace) {
  return { type: "workspace_info", workspace: workspaceInfo(session, workspace) };
}

export const workspaceMethods = {
  "workspace.create": method({ ...shellOptions, label: maybeText, focus: flag }, (params, session) => {
    const cwd = params.cwd ?? session.focusedTab?.focused.terminal.cwd;
    const tab = openTab(session, session.addWorkspace(params.label), { cwd, env: params.env });
    if (params.focus || !session.focusedWorkspace) session.focusTab(tab);
    const workspace = workspaceInfo(session, tab.workspace);
    session.events.emit("workspace_created", { workspace });
    tabCreated(session, tab);
    const root_pane = paneInfo(session, tab.focused);
    return { type: "workspace_created", workspace, tab: tabInfo(session, tab), root_pane };
  }),

  "workspace.get": method(target, ({ workspace_id }, session) => info(session, session.workspace(workspace_id))),

  "workspace.list": method({}, (_, session) => ({
    type: "workspace_list",
    workspaces: session.workspaces.map((workspace) => workspaceInfo(session, workspace)),
  })),

  "workspace.focus": method(target, ({ workspace_id }, session) => {
    const workspace = session.workspace(workspace_id);
    session.focusTab(workspace.activeTab);
    return info(session, workspace);
  }),

  "workspace.rename": method({ ...target, label: text }, ({ workspace_id, label }, session) => {
    const workspace = session.workspace(workspace_id);
    workspace.label = label;
    session.events.emit("workspace_renamed", { label, workspace_id });
    return info(session, workspace);
  }),

  "workspace.close": method(target, ({ workspace_id }, session) => {
    const workspace = session.workspace(workspace_id);
    mayCloseWorkspace(session, workspace, () => {
      for (const tab of [...workspace.tabs]) session.closeTab(tab);
    });
    return ok;
  }),

  "workspace.report_metadata": method({ ...target, ...TokenReport.entries }, (report, session) => {
    session.workspace(report.workspace_id).tokens.report(report);
    return ok;
  }),
};
