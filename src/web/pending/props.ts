import type { AnswerOf, PendingItem, PendingKindName } from "../../attention/kinds/table.ts";

/** What the component of each kind of pending item gets. */
export interface PendingProps<Name extends PendingKindName> {
  item: PendingItem<Name>;
  /** Null declines. A failure is shown to the person. */
  answer(answer: AnswerOf<Name> | null): void;
}
