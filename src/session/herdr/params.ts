import type { Direction, RatioChange } from "../layout.ts";

interface OfPane {
  pane_id: string;
}

/** A token with the value null is removed. */
interface Metadata {
  source: string;
  tokens: Record<string, string | null>;
  ttl_ms: number;
}

type Nothing = Record<string, never>;

/** What ovvi sends with each of herdr's methods. */
export interface HerdrParams {
  "events.subscribe": { subscriptions: { type: string }[] };
  "session.snapshot": Nothing;
  "pane.get": OfPane;
  "pane.list": Nothing;
  "pane.focus": OfPane;
  "pane.read": OfPane & {
    source: "detection" | "visible" | "recent" | "recent_unwrapped";
    format?: "ansi";
    lines?: number;
  };
  "pane.process_info": OfPane;
  "agent.send_keys": { target: string; keys: string[] };
  "pane.rename": OfPane & { label: string };
  "pane.close": OfPane;
  "pane.move": OfPane & {
    focus: false;
    destination: { type: "tab"; tab_id: string; target_pane_id: string; split: Direction };
  };
  "workspace.create": { label: string; cwd: string; focus: false };
  "tab.list": { workspace_id: string };
  "tab.move": { tab_id: string; insert_index: number };
  /** ovvi never sends a `tab_id` here, because that would destroy the tab's panes. */
  "layout.apply": {
    workspace_id: string;
    focus: false;
    root: { type: "pane"; label?: string; cwd: string; command?: readonly string[] };
  };
  "pane.send_keys": OfPane & { keys: string[] };
  "pane.send_input": OfPane & { text: string; keys?: string[] };
  "pane.report_metadata": OfPane & Metadata;
  "workspace.report_metadata": { workspace_id: string } & Metadata;
  "layout.export": { tab_id: string };
  "layout.set_split_ratio": { tab_id: string } & RatioChange;
  "notification.show": { title: string; body: string };
}
