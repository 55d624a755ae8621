import type { VNode } from "preact";
import type { AnswerOf, PendingItem, PendingKindName } from "../../attention/kinds/table.ts";

export type ItemPlace = "home" | "corner";

/** What the component of each kind of pending item gets. */
export interface PendingProps<Name extends PendingKindName> {
  item: PendingItem<Name>;
  /** Sends the answer, or declines with null. Returns whether the listener took it, and shows any failure. */
  answer(answer: AnswerOf<Name> | null, draftKey?: string): Promise<boolean>;
  /** Whether the item is no longer open, and is still shown only because the person is typing in it. */
  ended: boolean;
  /** Set for a question that has timed out. It says who gets a late answer. */
  missed?: VNode;
  place: ItemPlace;
  /** Whether the item is in its agent's row, which has named the sender already. */
  inAgentRow: boolean;
  /** Whether the item has stood still for a moment, and has not just received the keyboard's focus. */
  isSteady(): boolean;
}

/** The key of what the person has typed into an item, or into one of its questions. */
export function answerDraftKey({ id }: { id: string }, question?: number): string {
  return question === undefined ? `answer ${id}` : `answer ${id} ${question}`;
}
