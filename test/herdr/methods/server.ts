import { release } from "../paths.ts";
import { agentList, layoutRects, paneInfo, tabInfo, workspaceInfo } from "../server/describe.ts";
import { maybeText, method, ok, text } from "../server/method.ts";
import { Refusal } from "../server/refusal.ts";
import type { Session } from "../server/session.ts";

const TOAST_MS = 3000;

function deliverToast(session: Session): string {
  const delivery = session.config.toastDelivery;
  if (delivery === "terminal" || delivery === "system") return "no_foreground_client";
  if (delivery !== "herdr") return "disabled";
  if (Date.now() - session.toastShownAt < TOAST_MS) return "busy";
  session.toastShownAt = Date.now();
  return "shown";
}

export const serverMethods = {
  ping: method({}, () => ({
    type: "pong",
    ...release,
    capabilities: { live_handoff: true, detached_server_daemon: false },
  })),

  "server.stop": method({}, (_, session) => {
    session.stopRequested.resolve();
    return ok;
  }),

  "session.snapshot": method({}, (_, session) => ({
    type: "session_snapshot",
    snapshot: {
      ...release,
      focused_workspace_id: session.focusedWorkspace?.id,
      focused_tab_id: session.focusedTab?.id,
      focused_pane_id: session.focusedTab?.focused.id,
      workspaces: session.workspaces.map((workspace) => workspaceInfo(session, workspace)),
      tabs: session.tabs.map((tab) => tabInfo(session, tab)),
      panes: session.panes.map((pane) => paneInfo(session, pane)),
      layouts: session.tabs.map((tab) => layoutRects(tab)),
      agents: agentList(session),
    },
  })),

  "notification.show": method({ title: text, body: maybeText }, ({ title }, session) => {
    if (!/[^\s\p{Cc}]/u.test(title)) throw new Refusal("invalid_params", "a notification needs a title");
    const reason = deliverToast(session);
    return { type: "notification_show", shown: reason === "shown", reason };
  }),
};
