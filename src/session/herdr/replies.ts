import * as v from "valibot";
import { Layout } from "../layout.ts";
import { AGENT_STATUSES } from "../session.ts";

/** These schemas cover what ovvi reads of herdr's replies. Unknown fields are ignored, so newer versions fit. */

const text = v.nullish(v.string());

export const HerdrPane = v.object({
  pane_id: v.string(),
  tab_id: v.string(),
  workspace_id: v.string(),
  terminal_id: v.optional(v.string()),
  agent: text,
  agent_session: v.nullish(v.object({ agent: v.string(), value: v.string() })),
  agent_status: v.fallback(v.picklist(AGENT_STATUSES), "unknown"),
  label: text,
  title: text,
  terminal_title: text,
  terminal_title_stripped: text,
  cwd: text,
  foreground_cwd: text,
  scroll: v.nullish(v.object({ viewport_rows: v.number(), offset_from_bottom: v.optional(v.number()) })),
  tokens: v.optional(v.record(v.string(), v.string())),
});
export type HerdrPane = v.InferOutput<typeof HerdrPane>;

const Cells = v.object({ x: v.number(), y: v.number(), width: v.number(), height: v.number() });

export const Snapshot = v.object({
  focused_tab_id: text,
  workspaces: v.array(v.object({ workspace_id: v.string(), label: v.string() })),
  tabs: v.array(v.object({ tab_id: v.string(), workspace_id: v.string(), label: v.string() })),
  layouts: v.array(
    v.object({ tab_id: v.string(), area: Cells, panes: v.array(v.object({ pane_id: v.string(), rect: Cells })) }),
  ),
  panes: v.array(HerdrPane),
});
export type Snapshot = v.InferOutput<typeof Snapshot>;

const Anything = v.unknown();

export const RESULTS = {
  "session.snapshot": v.object({ snapshot: Snapshot }),
  "pane.get": v.object({ pane: HerdrPane }),
  "pane.list": v.object({ panes: v.array(HerdrPane) }),
  "pane.focus": Anything,
  "pane.read": v.object({ read: v.object({ text: v.string() }) }),
  "pane.process_info": v.object({
    process_info: v.object({
      foreground_process_group_id: v.nullish(v.number()),
      foreground_processes: v.optional(
        v.array(v.object({ pid: v.number(), argv: v.nullish(v.array(v.string())) })),
        [],
      ),
    }),
  }),
  "agent.send_keys": Anything,
  "pane.rename": Anything,
  "pane.close": Anything,
  "pane.move": v.object({ move_result: v.object({ changed: v.boolean(), reason: text, pane: HerdrPane }) }),
  "workspace.create": v.object({ root_pane: HerdrPane }),
  "tab.list": v.object({ tabs: v.array(v.object({ tab_id: v.string() })) }),
  "tab.move": Anything,
  "layout.apply": v.object({ layout: v.object({ tab_id: v.string(), root: v.object({ pane_id: v.string() }) }) }),
  "pane.send_keys": Anything,
  "pane.send_input": Anything,
  "pane.report_metadata": Anything,
  "workspace.report_metadata": Anything,
  "layout.export": v.object({ layout: v.object({ root: Layout }) }),
  "layout.set_split_ratio": Anything,
  "notification.show": v.object({ shown: v.boolean() }),
};
export type HerdrMethod = keyof typeof RESULTS;
export type HerdrResult<M extends HerdrMethod> = v.InferOutput<(typeof RESULTS)[M]>;

export const HerdrReply = v.object({
  result: v.optional(v.unknown()),
  error: v.optional(v.object({ code: v.string(), message: v.string() })),
});

export const HerdrEvent = v.object({
  event: v.optional(v.string()),
  data: v.optional(v.object({ pane: v.fallback(v.optional(HerdrPane), undefined) })),
});
export type HerdrEvent = v.InferOutput<typeof HerdrEvent>;
