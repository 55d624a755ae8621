import type { ComponentChildren, VNode } from "preact";
import type { PaneRef } from "../../../session/ref.ts";
import type { Review } from "../../review/state.ts";
import type { MarkedLine } from "./bookmark.ts";

/** What the card gives to the view of one file. */
export interface FileProps {
  at: PaneRef;
  path: string;
  anchor?: string;
  marked?: MarkedLine;
  visible: boolean;
  /** Names the reading place of this file in this card. */
  placeName: string;
  /** How often the card has been opened again. */
  reopenings: number;
  /** Whether the person chose the source over the rendered form. */
  source: boolean;
  showSource(source: boolean): void;
  /** The controls at the start of the toolbar. */
  lead: VNode;
  review: Review;
  iid: string;
  go(path: string, anchor?: string): void;
}

export function FileLayout(props: { lead: VNode; tools?: ComponentChildren; children?: ComponentChildren }): VNode {
  return (
    <>
      <div class="toolbar">
        {props.lead}
        {props.tools}
      </div>
      <div class="document">{props.children}</div>
    </>
  );
}
