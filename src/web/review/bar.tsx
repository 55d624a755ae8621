import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { CardLabel } from "../../cards/label.ts";
import { AgentChoice } from "../messages/agent-choice.tsx";
import { useDraft } from "../state/drafts.ts";
import { useBrowserState, useHome, useLink, useScreen, useWorld } from "../state/parts.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { BarSummary } from "./bar-summary.tsx";
import { isAllIn, useOutcome } from "./news.ts";
import { NoteBox } from "./note-box.tsx";
import { RoundOutcome } from "./outcome.tsx";
import { noteKey, useSending } from "./sending.ts";
import { useStandings } from "./standings.ts";
import { useReview } from "./state.ts";
import { ToSend } from "./to-send.tsx";
import { useSettled, Verdicts } from "./verdicts.tsx";
import { askerName, describeWait } from "./waiting.ts";
import "./bar.css";

interface Props {
  scope: string;
  /** What is under review, in words. */
  title: string;
  card?: CardLabel;
  /** The id of the review or the plan that is on the screen, and waits for a verdict. */
  item?: string;
  /** The id of the review that has this card, whatever the card shows now. */
  heldFor?: string;
  /** Disables Approve, for example until all of a plan has been in view. */
  unread?: boolean;
}

/**
 * The bar that sends a review. It takes no room until there is something to send, to decide or to report. Under a
 * phone's card it is one row, until the person unfolds it.
 */
export function ReviewBar({ scope, title, card, item, heldFor, unread }: Props): VNode | null {
  const link = useLink();
  const world = useWorld();
  const screen = useScreen();
  const home = useHome();
  const folds = useBrowserState().phone.value && card !== undefined;
  const review = useReview(scope);
  useStandings(review, card);
  const [note, setNote] = useDraft({ key: noteKey(scope), title: `Note on ${title.slice(0, 200)}` });
  const [comments, fault, noting] = [review.unsent.value, review.fault.value, review.noting.value];
  const [outcome, dismiss] = useOutcome(review.outcome.value, scope);
  const { waiting, recipients } = review.status.value;
  /** The id of a waiting review that this card does not show. That review's verdict will carry these comments. */
  const elsewhere = card && !item ? (waiting ?? heldFor) : undefined;
  const settled = useSettled(item);
  const [chosen, choose] = useState<string>();
  const choices = elsewhere ? [] : recipients.choices;
  const to = recipients.choices.find(({ id }) => id === (chosen ?? recipients.usual));
  const [send, sending] = useSending({ review, card, item, to: to?.id, note, setNote });
  const [unfolded, setUnfolded] = useState(false);
  useLayoutEffect(() => void (noting && setUnfolded(true)), [noting]);
  useLayoutEffect(() => setUnfolded(review.noting.peek()), [item, review.outcome.value?.time]);

  const hasNote = note.trim() !== "";
  const said = comments.length > 0 || hasNote;
  const stays = Boolean(item || elsewhere || said || fault);
  const isBusy = stays || noting;
  const isPast = outcome?.state === "sent" ? isBusy : item && outcome?.delivery.how === "copy";
  const news = outcome && !fault && !isPast && (
    <RoundOutcome
      key={outcome.time}
      outcome={outcome}
      pasted={
        said && !item && !elsewhere && isAllIn(outcome.text, note, comments)
          ? () => send(undefined, { pasted: true })
          : undefined
      }
      dismiss={dismiss}
    />
  );
  if (!isBusy) return news ? <footer class="review-bar">{news}</footer> : null;

  const open = world.pending.value.find(({ id }) => id === (item ?? elsewhere));
  const asked = open && { ...open, source: askerName(home.rowOf(open.agentId)) ?? open.source };
  const wait = asked && describeWait(asked, { scope, title, arg: card?.arg, isAsked: Boolean(item) });
  const isOpen = !folds || unfolded || noting;
  const lacksRecipient = choices.length > 0 && !to;
  function toggle(): void {
    setUnfolded(!isOpen);
    // With nothing to look over, the person can only mean to write.
    review.noting.value = !isOpen && !said;
  }
  function clearFault(): void {
    review.fault.value = undefined;
  }
  return (
    <footer
      class="review-bar"
      data-folds={folds || undefined}
      data-takes-files
      data-steady
      data-region={card && true}
      tabIndex={-1}
    >
      {news}
      {fault && (
        <div class="outcome">
          <p role="alert">{fault}</p>
          <IconButton icon="close" label="Dismiss" onClick={clearFault} />
        </div>
      )}
      {wait && !fault && (isOpen || wait.isOffBranch) && <p role="status">{wait.words}</p>}
      <ToSend review={review} listed={isOpen} startsOpen={folds} />
      {choices.length > 0 && (isOpen || lacksRecipient) && (
        <AgentChoice choices={choices} value={to?.id} choose={choose} />
      )}
      {isOpen && <NoteBox review={review} note={note} setNote={setNote} stays={stays} />}
      {folds && (
        <BarSummary recipient={asked?.source ?? to?.name} comments={comments.length} {...{ hasNote, isOpen, toggle }} />
      )}
      {item ? (
        <Verdicts
          mayRequest={!sending && settled && said}
          mayApprove={!sending && settled && !unread}
          hasSaid={said}
          offersReplies={card?.kind === "git"}
          send={send}
        />
      ) : elsewhere ? (
        <Button
          primary
          disabled={wait?.isOffBranch}
          onClick={() => screen.showOpened(link.call("review.show", { id: elsewhere }))}
        >
          Go to the review
        </Button>
      ) : (
        <Button primary disabled={sending || !said || lacksRecipient} onClick={() => send()}>
          {sending ? "Sending…" : "Send"}
        </Button>
      )}
    </footer>
  );
}
