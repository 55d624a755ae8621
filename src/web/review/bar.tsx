import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { CardContent } from "../../cards/catalogue.ts";
import type { Verdict } from "../../comments/comment.ts";
import { messageOf } from "../../rpc/wording.ts";
import { TextBox } from "../pending/text-box.tsx";
import { useDraft } from "../state/drafts.ts";
import { usePage } from "../state/page.ts";
import { Outcome } from "./outcome.tsx";
import { useReview } from "./state.ts";

interface Props {
  scope: string;
  /** What is under review, in words. */
  title: string;
  card?: CardContent;
  /** Holds Approve back, such as until all of a plan has been in view. */
  unread?: boolean;
}

/** Where a review is sent from. It takes no room until there is something to send, to decide or to tell. */
export function ReviewBar({ scope, title, card, unread }: Props): VNode | null {
  const { link, world, uploads } = usePage();
  const review = useReview(scope);
  const [note, setNote] = useDraft({ key: `note ${scope}`, title: `Note on ${title.slice(0, 200)}` });
  const [sending, setSending] = useState(false);
  const [fault, setFault] = useState<string>();
  const openedAt = useRef(Date.now());
  const [item, round, count] = [review.waiting.value, review.round.value, review.comments.value.length];

  async function send(verdict?: Verdict): Promise<void> {
    if (uploads.holdsBack({ to: { scope } })) return;
    setSending(true);
    setFault(undefined);
    try {
      await Promise.all(review.unsaved.value.map((save) => save()));
      const answers = item && verdict ? { item, verdict } : undefined;
      await link.call("review.send", { scope, card, answers, note, lastRound: round?.time });
      setNote("");
      review.noting.value = false;
    } catch (error) {
      setFault(messageOf(error));
    }
    setSending(false);
  }

  const said = count > 0 || review.unsaved.value.length > 0 || note.trim() !== "";
  if (!item && !said && !review.noting.value && !fault) {
    const isNews = round && (round.time > openedAt.current || ["copy", "unsure"].includes(round.delivery.how));
    return isNews ? <Outcome key={round.time} round={round} /> : null;
  }
  const asker = world.pending.value.find(({ id }) => id === item)?.source;
  return (
    <footer class="review-bar" data-takes-files data-steady>
      <p role={fault ? "alert" : "status"}>
        {fault ??
          [asker && `${asker} waits for your review`, `${count} ${count === 1 ? "comment" : "comments"}`]
            .filter(Boolean)
            .join(" · ")}
      </p>
      <TextBox label="A note for the agent" place={{ to: { scope } }} text={note} setText={setNote} />
      {item ? (
        <>
          <button type="button" class="button" disabled={sending || !said} data-key="n" onClick={() => send("changes")}>
            Request changes
          </button>
          <button
            type="button"
            class="button primary"
            disabled={sending || unread}
            data-key="y"
            onClick={() => send("approved")}
          >
            Approve
          </button>
        </>
      ) : (
        <button type="button" class="button primary" disabled={sending || !said} onClick={() => send()}>
          {sending ? "Sending…" : "Send"}
        </button>
      )}
    </footer>
  );
}
