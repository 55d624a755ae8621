import * as v from "valibot";
import { layoutRects, layoutUpdated, mayCloseWorkspace, paneInfo } from "../server/describe.ts";
import { count, direction, flag, maybeText, method, ok, shellOptions, text, words } from "../server/method.ts";
import type { Pane } from "../server/pane.ts";
import type { Session } from "../server/session.ts";
import { TokenReport } from "../server/tokens.ts";
import { describeGroup, foregroundGroup } from "../terminal/processes.ts";

const target = { pane_id: text };
const targetOrFocus = { pane_id: maybeText };

function info(session: Session, pane: Pane) {
  return { type: "pane_info", pane: paneInfo(session, pane) };
}

async function awake({ terminal }: Pane) {
  await terminal.wake();
  return terminal;
}

export const paneMethods = {
  "pane.get": method(target, ({ pane_id }, session) => info(session, session.pane(pane_id))),

  "pane.current": method({ caller_pane_id: maybeText }, ({ caller_pane_id }, session) => ({
    type: "pane_current",
    pane: paneInfo(session, session.pane(caller_pane_id)),
  })),

  "pane.list": method({ workspace_id: maybeText }, ({ workspace_id }, session) => {
    const { panes } = workspace_id == null ? session : session.workspace(workspace_id);
    return { type: "pane_list", panes: panes.map((pane) => paneInfo(session, pane)) };
  }),

  "pane.layout": method(targetOrFocus, ({ pane_id }, session) => ({
    type: "pane_layout",
    layout: layoutRects(session.pane(pane_id).tab),
  })),

  "pane.split": method(
    {
      target_pane_id: maybeText,
      workspace_id: maybeText,
      direction,
      ratio: v.nullish(v.number()),
      focus: flag,
      ...shellOptions,
    },
    ({ target_pane_id, workspace_id, direction, ratio, focus, cwd, env }, session) => {
      const inWorkspace = session.workspaces.find(({ id }) => id === workspace_id)?.activeTab.focused.id;
      const beside = session.pane(target_pane_id ?? inWorkspace ?? workspace_id);
      const { tab } = beside;
      const pane = session.newPane(tab.workspace, tab.id, { cwd: cwd ?? beside.terminal.cwd, env });
      tab.split(beside, pane, direction, ratio);
      if (focus) session.focusPane(pane);
      session.events.emit("pane_created", { pane: paneInfo(session, pane) });
      layoutUpdated(session, tab);
      return info(session, pane);
    },
  ),

  "pane.close": method(target, ({ pane_id }, session) => {
    const pane = session.pane(pane_id);
    mayCloseWorkspace(session, pane.tab.workspace, () => {
      session.events.emit("pane_closed", { pane_id: pane.id, workspace_id: pane.tab.workspace.id });
      if (session.closePane(pane)) layoutUpdated(session, pane.tab);
    });
    return ok;
  }),

  "pane.rename": method({ ...target, label: maybeText }, ({ pane_id, label }, session) => {
    const pane = session.pane(pane_id);
    pane.label = label?.trim() || undefined;
    return info(session, pane);
  }),

  "pane.focus": method(target, ({ pane_id }, session) => {
    const pane = session.pane(pane_id);
    session.focusPane(pane);
    return info(session, pane);
  }),

  "pane.zoom": method(
    { ...targetOrFocus, mode: v.optional(v.picklist(["toggle", "on", "off"]), "toggle") },
    ({ pane_id, mode }, session) => {
      const pane = session.pane(pane_id);
      const { tab } = pane;
      const focus_changed = session.focusedTab?.focused !== pane;
      session.focusPane(pane);
      const wanted = mode === "toggle" ? !tab.zoomed : mode === "on";
      const already = wanted === tab.zoomed ? `already_${wanted ? "zoomed" : "unzoomed"}` : undefined;
      const reason = tab.root === pane ? "single_pane" : already;
      if (!reason) tab.zoomed = wanted;
      const changed = !reason || focus_changed;
      if (changed) layoutUpdated(session, tab);
      const outcome = { changed, zoom_changed: !reason, focus_changed, reason, zoomed: tab.zoomed };
      const zoom = { ...outcome, pane_id: pane.id, focused_pane_id: pane.id, layout: layoutRects(tab) };
      return { type: "pane_zoom", zoom };
    },
  ),

  "pane.report_metadata": method({ ...target, ...TokenReport.entries }, (report, session) => {
    session.pane(report.pane_id).tokens.report(report);
    return ok;
  }),

  "pane.read": method(
    {
      ...target,
      source: v.picklist(["visible", "recent", "recent_unwrapped", "detection"]),
      // Its `ansi` has no styles.
      format: v.optional(v.picklist(["text", "ansi"]), "text"),
      lines: v.nullish(count),
    },
    async ({ pane_id, source, format, lines }, session) => {
      const pane = session.pane(pane_id);
      const { screen } = await pane.terminal.wake();
      const place = { pane_id: pane.id, workspace_id: pane.tab.workspace.id, tab_id: pane.tab.id };
      const read = { ...place, source, format, ...screen.read(source, lines ?? undefined, format), revision: 0 };
      return { type: "pane_read", read };
    },
  ),

  "pane.send_text": method({ ...target, text }, async (params, session) => {
    (await awake(session.pane(params.pane_id))).write(params.text);
    return ok;
  }),

  "pane.send_keys": method({ ...target, keys: words }, async (params, session) => {
    (await awake(session.pane(params.pane_id))).type("", params.keys);
    return ok;
  }),

  "pane.send_input": method(
    { ...target, text: v.optional(text, ""), keys: v.optional(words) },
    async (params, session) => {
      (await awake(session.pane(params.pane_id))).type(params.text, params.keys);
      return ok;
    },
  ),

  "pane.process_info": method(targetOrFocus, async ({ pane_id }, session) => {
    const pane = session.pane(pane_id);
    const { pid } = await pane.terminal.wake();
    const group = foregroundGroup(pid);
    const foreground = { foreground_process_group_id: group, foreground_processes: describeGroup(group) };
    return { type: "pane_process_info", process_info: { pane_id: pane.id, shell_pid: pid, ...foreground } };
  }),
};
