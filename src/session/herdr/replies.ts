import * as v from "valibot";
import type { Layout } from "../layout.ts";

/** What ovvi reads of herdr's replies. Unknown fields are ignored, so newer versions fit. */

const text = v.nullish(v.string());

export const HerdrPane = v.object({
  pane_id: v.string(),
  tab_id: v.string(),
  workspace_id: v.string(),
  agent: text,
  tokens: v.optional(v.record(v.string(), v.string())),
});
export type HerdrPane = v.InferOutput<typeof HerdrPane>;

export const Snapshot = v.object({
  workspaces: v.array(v.object({ workspace_id: v.string() })),
  panes: v.array(HerdrPane),
});
export type Snapshot = v.InferOutput<typeof Snapshot>;

const LayoutNode: v.GenericSchema<unknown, Layout> = v.variant("type", [
  v.object({ type: v.literal("pane"), pane_id: v.string() }),
  v.object({
    type: v.literal("split"),
    direction: v.picklist(["right", "down"]),
    ratio: v.number(),
    first: v.lazy(() => LayoutNode),
    second: v.lazy(() => LayoutNode),
  }),
]);

const Anything = v.unknown();

export const RESULTS = {
  "session.snapshot": v.object({ snapshot: Snapshot }),
  "pane.get": v.object({ pane: HerdrPane }),
  "pane.list": v.object({ panes: v.array(HerdrPane) }),
  "pane.focus": Anything,
  "workspace.report_metadata": Anything,
  "layout.export": v.object({ layout: v.object({ root: LayoutNode }) }),
  "layout.set_split_ratio": Anything,
  "notification.show": v.object({ shown: v.boolean() }),
};
export type Method = keyof typeof RESULTS;
export type Result<M extends Method> = v.InferOutput<(typeof RESULTS)[M]>;

export const Reply = v.object({
  result: v.optional(v.unknown()),
  error: v.optional(v.object({ code: v.string(), message: v.string() })),
});

export const Event = v.object({
  event: v.optional(v.string()),
  data: v.optional(v.object({ pane: v.fallback(v.optional(HerdrPane), undefined) })),
});
export type Event = v.InferOutput<typeof Event>;
