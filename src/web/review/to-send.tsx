import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Comment } from "../../comments/comment.ts";
import { scopeMachine, scopePath } from "../../comments/scope.ts";
import { useBrowserState, useDrafts, useLink, useToasts } from "../state/parts.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { countOf, nameIn } from "./names.ts";
import type { Review } from "./state.ts";
import "./to-send.css";

/** Lists all that goes with the next round, and says what else the person has typed that does not. */
export function ToSend({ review }: { review: Review }): VNode {
  const link = useLink();
  const drafts = useDrafts();
  const { attempt } = useToasts();
  const [isOpen, setOpen] = useState(!useBrowserState().phone.peek());
  const [{ scope }, comments] = [review, review.unsent.value];
  const isCommented = (path?: string): boolean =>
    path === scopePath(scope) || comments.some((one) => one.path === path);
  const unrestored = drafts.listed.value.filter(
    ({ key, machine, path }) =>
      machine === scopeMachine(scope) && isCommented(path) && !drafts.inUse.value.includes(key),
  );
  return (
    <div class="to-send">
      {comments.length > 0 && (
        <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
          <summary>{countOf(comments.length)} to send</summary>
          {isOpen && (
            <ul aria-label="Comments to send">
              {comments.map((comment) => (
                <Row key={comment.id} review={review} comment={comment} />
              ))}
            </ul>
          )}
        </details>
      )}
      {review.edits.value.map(({ path }) => (
        <p key={path}>Your edits to {nameIn(scope, path)} are saved first.</p>
      ))}
      {unrestored.map(({ key, path = "" }) => (
        <p key={key}>
          The agent will not see your unsaved edits to {nameIn(scope, path)}, unless you restore them there.
        </p>
      ))}
      {review.status.value.elsewhere.map(({ scope: from, place, count }) => (
        <p key={from}>
          Not sent with this: {countOf(count)} on {place}.
          <Button onClick={() => attempt(link.call("review.bring", { scope, from }))}>Move here</Button>
        </p>
      ))}
    </div>
  );
}

function Row({ review, comment }: { review: Review; comment: Comment }): VNode {
  return useMemo(() => {
    const { id, path, side, anchor, text, suggestion, replyTo } = comment;
    const where = nameIn(review.scope, path) + (anchor ? `:${anchor.line}` : "") + (side === "old" ? " (old)" : "");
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
  }, [review, comment]);
}
