import type { VNode } from "preact";
import { counted } from "../../text/count.ts";
import { Icon } from "../ui/icon.tsx";
import "./bar-summary.css";

interface Props {
  /** The name of the agent that gets the review, if that is known. */
  recipient?: string;
  comments: number;
  hasNote: boolean;
  isOpen: boolean;
  toggle(): void;
}

/** Stands for all of a phone's review bar but its buttons: it says what would be sent and to whom, and unfolds the rest. */
export function BarSummary({ recipient, comments, hasNote, isOpen, toggle }: Props): VNode {
  const said = [comments > 0 && counted(comments, "comment"), hasNote && "a note"].filter(Boolean).join(" and ");
  return (
    <button type="button" class="bar-summary" aria-expanded={isOpen} onClick={toggle}>
      <Icon name="chevron" />
      <span class="name">{said || "Add a note"}</span> {recipient && <span class="name source">for {recipient}</span>}
    </button>
  );
}
