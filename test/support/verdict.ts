import type { PendingItem } from "../../src/attention/kinds/table.ts";

/** The part of `review.send` with which a page gives a verdict on the review's own card. */
export function verdictOn({ id, payload }: PendingItem<"review">, verdict: "approved" | "changes") {
  const { scope, kind, arg, iid } = payload;
  return { scope, card: { kind, arg, iid }, answers: { item: id, verdict } };
}
