import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Comment } from "../../comments/comment.ts";
import { scopeMachine, scopePath } from "../../comments/scope.ts";
import type { DraftSummary } from "../../store/drafts.ts";
import { counted } from "../../text/count.ts";
import type { DraftKeeper } from "../state/draft-keeper.ts";
import { useBrowserState, useDrafts, useLink, useToasts } from "../state/parts.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { nameIn } from "./names.ts";
import type { Review } from "./state.ts";
import "./to-send.css";

interface Props {
  review: Review;
  /** Whether the comments are shown. What the person may not expect of the next round is said in any case. */
  listed: boolean;
  /** Opens the list on a phone too. */
  startsOpen: boolean;
}

/** Lists all that goes with the next round, and says what else the person has typed that does not. */
export function ToSend({ review, listed, startsOpen }: Props): VNode {
  const link = useLink();
  const drafts = useDrafts();
  const { attempt } = useToasts();
  const [isOpen, setOpen] = useState(!useBrowserState().phone.peek() || startsOpen);
  const [{ scope }, comments] = [review, review.unsent.value];
  const standings = review.standings.value;
  return (
    <div class="to-send">
      {listed && comments.length > 0 && (
        <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
          <summary>{counted(comments.length, "comment")} to send</summary>
          {isOpen && (
            <ul aria-label="Comments to send">
              {comments.map((comment) => (
                <Row key={comment.id} review={review} comment={comment} line={standings.get(comment.id)?.line} />
              ))}
            </ul>
          )}
        </details>
      )}
      {review.edits.value.map(({ path }) => (
        <p key={path}>Your edits to {nameIn(scope, path)} are saved first.</p>
      ))}
      {leftEdits(review, drafts).map(({ key, path = "" }) => (
        <p key={key}>Your unsaved edits to {nameIn(scope, path)} are saved first if you have commented on them.</p>
      ))}
      {review.status.value.elsewhere.map(({ scope: from, place, count, hasNote }) => (
        <p key={from}>
          Not sent with this:{" "}
          {[count > 0 && counted(count, "comment"), hasNote && "a note"].filter(Boolean).join(" and ")} on {place}.
          <Button onClick={() => attempt(link.call("review.bring", { scope, from }))}>Move here</Button>
        </p>
      ))}
    </div>
  );
}

/** Returns the drafts of edits that no editor shows, to the reviewed file or to one that has comments. */
export function leftEdits({ scope, unsent }: Review, drafts: DraftKeeper): DraftSummary[] {
  const isCommented = (path?: string): boolean =>
    path === scopePath(scope) || unsent.value.some((one) => one.path === path);
  return drafts.listed.value.filter(
    ({ key, machine, path }) =>
      machine === scopeMachine(scope) && isCommented(path) && !drafts.inUse.value.includes(key),
  );
}

function Row({ review, comment, line }: { review: Review; comment: Comment; line?: number }): VNode {
  return useMemo(() => {
    const { id, path, side, anchor, text, suggestion, replyTo } = comment;
    const where =
      nameIn(review.scope, path) + (anchor ? `:${line ?? anchor.line}` : "") + (side === "old" ? " (old)" : "");
    const said = [replyTo && "Sent again", text.slice(0, 300), suggestion !== undefined && "A suggested replacement"];
    return (
      <li>
        <span class="where">{where}</span>
        <span class="said">{said.filter(Boolean).join(" · ")}</span>
        <IconButton
          icon="close"
          label={`Drop the comment on ${where}`}
          onClick={() => confirm(`Delete the comment on ${where}?`) && review.remove(id)}
        />
      </li>
    );
  }, [review, comment, line]);
}
