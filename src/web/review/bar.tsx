import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { CardLabel } from "../../cards/label.ts";
import type { Comment, Outcome, Verdict } from "../../comments/comment.ts";
import { subjectOf } from "../../comments/scope.ts";
import { messageOf } from "../../protocol/errors.ts";
import { printable } from "../../protocol/text.ts";
import { AgentChoice } from "../messages/agent-choice.tsx";
import { TextBox } from "../pending/text-box.tsx";
import { useDraft } from "../state/drafts.ts";
import { isClosure } from "../state/link.ts";
import {
  useCommentKeeper,
  useDrafts,
  useHome,
  useLink,
  useScreen,
  useToasts,
  useUploads,
  useWorld,
} from "../state/parts.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { STEADY_MS } from "../ui/steady-clicks.ts";
import { outcomeWords, RoundOutcome } from "./outcome.tsx";
import { useStandings } from "./standings.ts";
import { useReview } from "./state.ts";
import { leftEdits, ToSend } from "./to-send.tsx";
import "./bar.css";

const LINK_CUT = "The link to the listener was cut, so this may not have been sent. What is still listed here has not.";
const DISMISSED_KEY = "ovvi.review.dismissed";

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

/** The bar that sends a review. It takes no room until there is something to send, to decide or to report. */
export function ReviewBar({ scope, title, card, item, heldFor, unread }: Props): VNode | null {
  const link = useLink();
  const world = useWorld();
  const uploads = useUploads();
  const home = useHome();
  const screen = useScreen();
  const drafts = useDrafts();
  const keeper = useCommentKeeper();
  const { toast } = useToasts();
  const review = useReview(scope);
  useStandings(review, card);
  const [note, setNote] = useDraft({ key: `note ${scope}`, title: `Note on ${title.slice(0, 200)}` });
  const [sending, setSending] = useState(false);
  const fault = review.fault.value;
  const [outcome, dismiss] = useOutcome(review.outcome.value, scope);
  const { waiting, recipients } = review.status.value;
  /** The id of a waiting review that this card does not show. That review's verdict will carry these comments. */
  const elsewhere = card && !item ? (waiting ?? heldFor) : undefined;
  const settled = useSettled(item);
  const bar = useRef<HTMLElement>(null);
  useLayoutEffect(
    () => void (review.noting.value && bar.current?.querySelector("textarea")?.focus()),
    [review.noting.value],
  );
  const [chosen, choose] = useState<string>();
  const { choices, usual } = recipients;
  const to = choices.find(({ id }) => id === (chosen ?? usual))?.id;

  function clearFault(): void {
    review.fault.value = undefined;
  }

  async function send(verdict?: Verdict, pasted?: boolean): Promise<void> {
    if (uploads.holdsBack({ to: { scope } })) return;
    const listed = review.unsent.value.map(({ id }) => id);
    setSending(true);
    clearFault();
    try {
      for (const edits of review.edits.value) await edits.save();
      for (const draft of leftEdits(review, drafts)) {
        const { saveIfCommented } = await import("./left-edits.ts");
        const hash = await saveIfCommented(draft, review.unsent.value, { link, drafts });
        if (hash && card && review.shown.value[card.iid] === draft.meta) review.noteShown(card.iid, hash);
      }
      const shown = card && review.shown.value[card.iid];
      await keeper.flush(scope);
      const answers = item && verdict ? { item, verdict } : undefined;
      const request = { scope, card, shown, listed, answers, note, to, pasted, lastSent: review.outcome.value?.time };
      const result = await home.answering(item, link.call("review.send", request));
      if (result && result.state !== "failed") {
        review.closing.value = listed;
        // The person may have typed on meanwhile, here or in another window.
        const now = (await drafts.read(`note ${scope}`).catch(() => undefined))?.text ?? "";
        setNote(now.startsWith(note) ? now.slice(note.length).trimStart() : now);
        review.noting.value = false;
        // A plan goes with its verdict, and so does a card on a device that can only answer.
        if (!card || !world.isFull.value) toast(outcomeWords(result));
      }
    } catch (error) {
      review.fault.value = isClosure(error) ? LINK_CUT : messageOf(error);
    }
    setSending(false);
  }

  const said = review.unsent.value.length > 0 || note.trim() !== "";
  const isBusy = item || elsewhere || said || review.noting.value || fault;
  const isPast = outcome?.state === "sent" ? isBusy : item && outcome?.delivery.how === "copy";
  const news = outcome && !fault && !isPast && (
    <RoundOutcome
      key={outcome.time}
      outcome={outcome}
      pasted={
        said && !item && !elsewhere && isAllIn(outcome.text, note, review.unsent.value)
          ? () => send(undefined, true)
          : undefined
      }
      dismiss={dismiss}
    />
  );
  if (!isBusy) return news ? <footer class="review-bar">{news}</footer> : null;
  const asked = world.pending.value.find(({ id }) => id === (item ?? elsewhere));
  const payload = asked?.kind === "review" ? asked.payload : undefined;
  const subject = payload && (elsewhere || payload.title !== title) && payload.title;
  const waits = asked && `${asked.source} waits for your review${subject ? ` of “${subject}”` : ""}`;
  const [wanted, shown] = [payload?.checkout?.branch, subjectOf(scope).branch];
  const isOffBranch = !item && payload?.arg === card?.arg && wanted && wanted !== shown;
  const words = isOffBranch
    ? `${waits}, but the folder now has ${shown ?? "another commit"} checked out. Check out ${wanted} again, or dismiss the review.`
    : waits;
  return (
    <footer class="review-bar" ref={bar} data-takes-files data-steady>
      {news}
      {fault && (
        <div class="outcome">
          <p role="alert">{fault}</p>
          <IconButton icon="close" label="Dismiss" onClick={clearFault} />
        </div>
      )}
      {words && !fault && <p role="status">{words}</p>}
      <ToSend review={review} />
      {choices.length > 0 && !elsewhere && <AgentChoice choices={choices} value={to} choose={choose} />}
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
        <Button
          primary
          disabled={Boolean(isOffBranch)}
          onClick={() => screen.showOpened(link.call("review.show", { id: elsewhere }))}
        >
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

/** Whether a text that failed to go still has all that the person has typed. */
function isAllIn(text: string, note: string, comments: readonly Comment[]): boolean {
  const typed = [note, ...comments.flatMap((comment) => [comment.text, comment.suggestion ?? ""])];
  return typed.every((words) => text.includes(printable(words.trim())));
}

/** Returns the last outcome while it is news: until it is dismissed, or if it went well, until the card is left. */
function useOutcome(outcome: Outcome | undefined, scope: string): [Outcome | undefined, () => void] {
  const key = `${DISMISSED_KEY} ${scope}`;
  const openedAt = useRef(Date.now());
  const [dismissed, setDismissed] = useState(sessionStorage.getItem(key));
  const name = `${outcome?.time} ${outcome?.state}`;
  function dismiss(): void {
    sessionStorage.setItem(key, name);
    setDismissed(name);
  }
  const isNews = outcome && name !== dismissed && (outcome.state !== "sent" || outcome.time > openedAt.current);
  return [isNews ? outcome : undefined, dismiss];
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
