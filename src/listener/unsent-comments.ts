import * as v from "valibot";
import { parseVerdict } from "../attention/kinds/review.ts";
import type { PendingItem } from "../attention/kinds/table.ts";
import type { Services } from "../commands/context.ts";
import { OvviError } from "../protocol/errors.ts";
import { noteOf, takeFromNote } from "../review/notes.ts";
import { type OpenReview, scopeOfItem } from "../review/scopes.ts";
import { refOf } from "../session/ref.ts";
import { Sender } from "../store/pending.ts";
import { counted } from "../text/count.ts";

/** Gives the verdict of `ovvi answer` as the window would, with the comments and the note. Returns whether it has left. */
export async function answerReview(item: OpenReview, text: string, { reviews, drafts }: Services): Promise<boolean> {
  const { scope, kind, arg } = item.payload;
  const { verdict, note, by } = parseVerdict(text);
  const typed = noteOf(drafts, scope);
  const outcome = await reviews.send({
    scope,
    card: { kind, arg, iid: reviews.scopes.iidOf(item) },
    answers: { item: item.id, verdict },
    note: [typed.trim(), note].filter(Boolean).join("\n\n"),
    lastSent: reviews.deliveries.outcome(scope)?.time,
    by,
    byVerb: true,
  });
  if (outcome?.state === "failed") throw new OvviError("failed", outcome.why ?? "nothing was sent");
  takeFromNote(drafts, scope, typed);
  return outcome?.state === "sent" || outcome?.isPlaced === true;
}

/** Tells the person of the comments that a review or a plan has ended without, as when another listener answered it. */
export async function tellOfUnsent(item: PendingItem, { reviews, notifier }: Services): Promise<void> {
  const scope = scopeOfItem(item);
  if (!scope || reviews.deliveries.unsent(scope).length === 0) return;
  // A review that takes this one's place gets the comments, and is added within its turn.
  await reviews.cards.inTurn(reviews.histories.machineOf(scope), async () => {});
  const comments = reviews.deliveries.unsent(scope);
  if (comments.length === 0 || reviews.waiting(scope)) return;
  // The person may have closed the card, to which only the waiting review led back.
  const card =
    item.kind === "review" && (reviews.cards.find(item) ?? (await reviews.cards.show(item).catch(() => undefined)));
  await notifier.send({
    reason: "report",
    sender: v.parse(Sender, item),
    key: item.id,
    request: item.id,
    at: card ? refOf(card) : { machine: item.machineId, session: item.session, pane: item.pane },
    title: `The ${item.kind === "review" ? "review" : "plan"} has ended without your ${counted(comments.length, "comment")}`,
    body: comments.map(({ text, suggestion }) => [text, suggestion].filter(Boolean).join("\n")).join("\n\n"),
  });
}
