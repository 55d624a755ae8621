import type { AnswerOf, PendingItem, PendingKindName } from "../../attention/kinds/table.ts";

/** What the component of each kind of pending item gets. */
export interface PendingProps<Name extends PendingKindName> {
  item: PendingItem<Name>;
  /** Null declines. Gives whether the listener took it, and shows the person any failure. */
  answer(answer: AnswerOf<Name> | null, draftKey?: string): Promise<boolean>;
  /** It is no longer open, and is still shown only because the person is typing in it. */
  ended: boolean;
}

/** The key of what the person has typed into an item. */
export function answerDraftKey({ id }: { id: string }): string {
  return `answer ${id}`;
}
