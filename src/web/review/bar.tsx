import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { CardLabel } from "../../cards/label.ts";
import type { Verdict } from "../../comments/comment.ts";
import { messageOf } from "../../protocol/errors.ts";
import { AgentChoice } from "../messages/agent-choice.tsx";
import { TextBox } from "../pending/text-box.tsx";
import { useDraft } from "../state/drafts.ts";
import { useHome, useLink, useScreen, useUploads, useWorld } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { STEADY_MS } from "../ui/steady-clicks.ts";
import { RoundOutcome } from "./outcome.tsx";
import { useReview } from "./state.ts";
import "./bar.css";

interface Props {
  scope: string;
  /** What is under review, in words. */
  title: string;
  card?: CardLabel;
  /** The id of the review or the plan that is on the screen, and waits for a verdict. */
  item?: string;
  /** Disables Approve, for example until all of a plan has been in view. */
  unread?: boolean;
}

/** The bar that sends a review. It takes no room until there is something to send, to decide or to report. */
export function ReviewBar({ scope, title, card, item, unread }: Props): VNode | null {
  const link = useLink();
  const world = useWorld();
  const uploads = useUploads();
  const home = useHome();
  const screen = useScreen();
  const review = useReview(scope);
  const [note, setNote] = useDraft({ key: `note ${scope}`, title: `Note on ${title.slice(0, 200)}` });
  const [sending, setSending] = useState(false);
  const [fault, setFault] = useState<string>();
  const openedAt = useRef(Date.now());
  const [round, count] = [review.round.value, review.comments.value.length];
  /** The id of a waiting review that this card does not show. That review's verdict will carry these comments. */
  const elsewhere = card && !item ? review.waiting.value : undefined;
  const settled = useSettled(item);
  const bar = useRef<HTMLElement>(null);
  useLayoutEffect(
    () => void (review.noting.value && bar.current?.querySelector("textarea")?.focus()),
    [review.noting.value],
  );
  const [chosen, choose] = useState<string>();
  const { choices, usual } = review.recipients.value;
  const to = choices.find(({ id }) => id === (chosen ?? usual))?.id;

  async function send(verdict?: Verdict): Promise<void> {
    if (uploads.holdsBack({ to: { scope } })) return;
    setSending(true);
    setFault(undefined);
    try {
      await Promise.all(review.unsaved.value.map((save) => save()));
      const answers = item && verdict ? { item, verdict } : undefined;
      await home.answering(item, link.call("review.send", { scope, card, answers, note, to, lastRound: round?.time }));
      setNote("");
      review.noting.value = false;
    } catch (error) {
      setFault(messageOf(error));
    }
    setSending(false);
  }

  const said = count > 0 || review.unsaved.value.length > 0 || note.trim() !== "";
  if (!item && !elsewhere && !said && !review.noting.value && !fault) {
    const isNews = round && (round.time > openedAt.current || ["copy", "unsure"].includes(round.delivery.how));
    return isNews ? <RoundOutcome key={round.time} round={round} /> : null;
  }
  const asked = world.pending.value.find(({ id }) => id === (item ?? elsewhere));
  const subject = asked?.kind === "review" && (elsewhere || asked.payload.title !== title) && asked.payload.title;
  const waits = asked && `${asked.source} waits for your review${subject ? ` of “${subject}”` : ""}`;
  return (
    <footer class="review-bar" ref={bar} data-takes-files data-steady>
      <p role={fault ? "alert" : "status"}>
        {fault ?? [waits, `${count} ${count === 1 ? "comment" : "comments"}`].filter(Boolean).join(" · ")}
      </p>
      {choices.length > 0 && <AgentChoice choices={choices} value={to} choose={choose} />}
      <TextBox label="A note for the agent" place={{ to: { scope } }} text={note} setText={setNote} />
      {item ? (
        <>
          <Button disabled={sending || !settled || !said} data-key="n" onClick={() => send("changes")}>
            Request changes
          </Button>
          <Button primary disabled={sending || !settled || unread} data-key="y" onClick={() => send("approved")}>
            Approve
          </Button>
        </>
      ) : elsewhere ? (
        <Button primary onClick={() => screen.showOpened(link.call("review.show", { id: elsewhere }))}>
          Go to the review
        </Button>
      ) : (
        <Button primary disabled={sending || !said || (choices.length > 0 && !to)} onClick={() => send()}>
          {sending ? "Sending…" : "Send"}
        </Button>
      )}
    </footer>
  );
}

/** Returns false for a moment after the bar's review changes, so that a click meant for the old review is ignored. */
function useSettled(item: string | undefined): boolean {
  const [settled, setSettled] = useState(item);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(item), STEADY_MS);
    return () => clearTimeout(timer);
  }, [item]);
  return settled === item;
}
