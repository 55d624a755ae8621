import type { PendingItem } from "../../src/attention/kinds/table.ts";
import type { Outcome, Round } from "../../src/comments/comment.ts";
import type { PairedWindow } from "./paired-window.ts";

type Api = PairedWindow["api"];

/** The part of `review.send` with which a page gives a verdict on the review's own card. */
export function verdictOn({ id, payload }: PendingItem<"review">, verdict: "approved" | "changes") {
  const { scope, kind, arg, iid } = payload;
  return { scope, card: { kind, arg, iid }, answers: { item: id, verdict } };
}

export async function outcomeOf(api: Api, scope: string): Promise<Outcome | undefined> {
  for await (const update of api.review.follow({ scope }, new AbortController().signal))
    if ("outcome" in update) return update.outcome ?? undefined;
}

export async function roundsOf(api: Api, scope: string): Promise<Round[]> {
  const rounds = [];
  for await (const update of api.review.follow({ scope }, new AbortController().signal)) {
    if ("round" in update) rounds.push(update.round);
    if ("history" in update) return rounds;
  }
}
