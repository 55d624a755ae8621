import { useState } from "preact/hooks";
import type { CardLabel } from "../../cards/label.ts";
import type { Verdict } from "../../comments/comment.ts";
import { messageOf } from "../../protocol/errors.ts";
import { isClosure } from "../state/link.ts";
import {
  useBrowserState,
  useCommentKeeper,
  useDrafts,
  useHome,
  useLink,
  useToasts,
  useUploads,
  useWorld,
} from "../state/parts.ts";
import { outcomeWords } from "./outcome.tsx";
import type { Review } from "./state.ts";
import { leftEdits } from "./to-send.tsx";

const LINK_CUT = "The link to the listener was cut, so this may not have been sent. What is still listed here has not.";

interface Round {
  review: Review;
  card?: CardLabel;
  /** The id of the review or the plan that a verdict answers. */
  item?: string;
  /** The id of the agent that the person has chosen. */
  to?: string;
  note: string;
  setNote(text: string): void;
}

/** With `pasted`, nothing is delivered, and the round only counts as sent. A quick `reply` follows the note. */
export type Send = (verdict?: Verdict, extra?: { pasted?: boolean; reply?: string }) => Promise<void>;

export function noteKey(scope: string): string {
  return `note ${scope}`;
}

/** Sends a review's comments and its note, after it has saved the edits that they may be on. */
export function useSending({ review, card, item, to, note, setNote }: Round): [Send, sending: boolean] {
  const link = useLink();
  const world = useWorld();
  const uploads = useUploads();
  const home = useHome();
  const drafts = useDrafts();
  const keeper = useCommentKeeper();
  const { phone } = useBrowserState();
  const { toast } = useToasts();
  const [sending, setSending] = useState(false);
  const { scope } = review;

  async function saveEdits(): Promise<void> {
    for (const edits of review.edits.value) await edits.save();
    for (const draft of leftEdits(review, drafts)) {
      const { saveIfCommented } = await import("./left-edits.ts");
      const hash = await saveIfCommented(draft, review.unsent.value, { link, drafts });
      if (hash && card && review.shown.value[card.iid] === draft.meta) review.noteShown(card.iid, hash);
    }
  }

  async function send(...[verdict, { pasted, reply } = {}]: Parameters<Send>): Promise<void> {
    if (uploads.holdsBack({ to: { scope } })) return;
    const listed = review.unsent.value.map(({ id }) => id);
    setSending(true);
    review.fault.value = undefined;
    try {
      await saveEdits();
      const shown = card && review.shown.value[card.iid];
      await keeper.flush(scope);
      const answers = item && verdict ? { item, verdict } : undefined;
      const said = reply ? `${note.trimEnd()}\n\n${reply}`.trimStart() : note;
      const request = {
        scope,
        card,
        shown,
        listed,
        answers,
        note: said,
        to,
        pasted,
        lastSent: review.outcome.value?.time,
      };
      const result = await home.answering(item, link.call("review.send", request));
      if (result && result.state !== "failed") {
        review.closing.value = listed;
        // The person may have typed on meanwhile, here or in another window.
        const now = (await drafts.read(noteKey(scope)).catch(() => undefined))?.text ?? "";
        setNote(now.startsWith(note) ? now.slice(note.length).trimStart() : now);
        review.noting.value = false;
        // A plan goes with its verdict, and so does a card on a device that can only answer. A phone confirms every answer.
        if (!card || !world.isFull.value || phone.value) toast(outcomeWords(result));
      }
    } catch (error) {
      review.fault.value = isClosure(error) ? LINK_CUT : messageOf(error);
    }
    setSending(false);
  }

  return [send, sending];
}
