import type { Pane } from "../session/session.ts";
import { builtInKind } from "./kinds.ts";
import { type CardLabel, parseLabel } from "./label.ts";

/** A pane as it is described to the person. */
export interface PaneSummary {
  /** A card's kind, `terminal` or `agent`. */
  kind: string;
  /** A card's argument, or the folder of a terminal or an agent. */
  arg: string;
  title: string;
  iid?: string;
}

export function summarizePane(pane: Pane): PaneSummary {
  const card = parseLabel(pane.label);
  if (card) return { ...card, title: cardTitle(card) };
  const arg = pane.cwd ?? "";
  const title = pane.label ?? pane.title ?? pane.agent ?? (lastPart(arg) || "Terminal");
  return { kind: pane.agent ? "agent" : "terminal", arg, title };
}

export function cardTitle({ kind, arg }: CardLabel): string {
  return builtInKind(kind)?.title?.(arg) || URL.parse(arg)?.host || lastPart(arg) || kind;
}

function lastPart(path: string): string {
  return path.split("/").findLast(Boolean) ?? path;
}
