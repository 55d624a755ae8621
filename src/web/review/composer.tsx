import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Comment } from "../../comments/comment.ts";
import { MAX_COMMENT_LENGTH } from "../../comments/limit.ts";
import { hasSameWords } from "../state/comment-keeper.ts";
import { useUploads } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { isComposing } from "../ui/keys.ts";
import { AttachButton } from "../upload/attach-button.tsx";
import { useFilesInText } from "../upload/use-files.ts";
import type { Review } from "./state.ts";
import "./composer.css";

/** What a new comment is on. */
export type CommentTarget = Pick<Comment, "path" | "side" | "anchor" | "origin">;

interface Props {
  review: Review;
  /** The comment as it was before this box opened, on the lines where it is now. */
  comment: Comment;
  isNew?: boolean;
  /** The comment's place in words, such as "Lines 3–5". */
  label?: string;
  /** Called after Save, Cancel or Escape, and once the review has been sent or the view has changed. */
  close(): void;
}

export function newComment(target: CommentTarget): Comment {
  return { ...target, id: crypto.randomUUID(), text: "" };
}

/** Writes or edits one comment. What is typed is a comment from the first key on, and only Cancel takes it back. */
export function CommentComposer({ review, comment, isNew, label, close }: Props): VNode {
  const uploads = useUploads();
  const { id, path, side, anchor, replyTo } = comment;
  const name = `${path.split("/").at(-1)}${anchor ? `:${anchor.line}` : ""}`;
  const [typed, setTyped] = useState(() => review.unsent.peek().find((one) => one.id === id) ?? comment);
  const { text, suggestion } = typed;
  const fault = useComputed(() => review.faultOf(id)).value;
  const isEmptied = useRef(false);
  const box = useRef<HTMLTextAreaElement>(null);
  const place = { to: { scope: review.scope }, part: id };
  useFilesInText(place, box);
  useLayoutEffect(() => {
    box.current?.focus({ preventScroll: true });
    box.current?.form?.scrollIntoView({ block: "nearest" });
    review.writing.value = new Map(review.writing.peek()).set(id, isNew ? undefined : comment);
    const before = review.closing.peek();
    const stop = review.closing.subscribe((ids) => ids !== before && ids.includes(id) && close());
    return () => {
      stop();
      review.writing.value = new Map([...review.writing.peek()].filter(([other]) => other !== id));
    };
  }, [review, id]);

  const hasWords = (one: Comment): boolean =>
    one.text.trim() !== "" || one.suggestion !== undefined || replyTo !== undefined;
  function change(words: Pick<Comment, "text" | "suggestion">): void {
    // The comment moves with its file, if that is renamed while the box is open.
    const changed = { ...comment, path: review.unsent.peek().find((one) => one.id === id)?.path ?? path, ...words };
    setTyped(changed);
    isEmptied.current = !hasWords(changed);
    if (hasWords(changed)) review.put(changed);
    else review.remove(id);
  }
  const setText = (text: string): void => change({ text, suggestion });
  const setSuggestion = (suggestion?: string): void => change({ text, suggestion });
  // The person can choose more lines while the box is open.
  useLayoutEffect(() => void (typed !== comment && hasWords(typed) && setText(text)), [anchor?.lines.length]);

  // Another window can edit, send or delete the comment while this box is open.
  const current = useComputed(() => review.unsent.value.find((one) => one.id === id)).value;
  useLayoutEffect(() => {
    if (current) setTyped((own) => (hasSameWords(own, current) ? own : current));
    else if (replyTo) close();
    else if (hasWords(typed)) setTyped({ ...comment, text: "", suggestion: undefined });
  }, [current]);

  function discard(): void {
    if (isNew) review.remove(id);
    else if (current || isEmptied.current) review.put(comment);
    close();
  }
  const tooLong = (anchor?.lines.join("\n").length ?? 0) > MAX_COMMENT_LENGTH;
  const said = hasWords(typed);
  function save(): void {
    if (said && !fault && !uploads.holdsBack(place)) close();
  }
  function press(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === "Escape") close();
    else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) save();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <form class="comment writing" data-takes-files aria-label={`Comment on ${name}`} onKeyDown={press}>
      {label && <header>{label}</header>}
      {anchor?.quote && !replyTo && <blockquote>{anchor.quote}</blockquote>}
      <textarea
        ref={box}
        aria-label="Comment"
        placeholder={replyTo ? "A reply, if you want to add one" : "A comment for the agent"}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      {suggestion !== undefined && (
        <textarea
          class="replacement"
          aria-label="Replacement"
          placeholder="Nothing: the lines are to be removed"
          spellcheck={false}
          value={suggestion}
          onInput={(event) => setSuggestion(event.currentTarget.value)}
        />
      )}
      {fault && <p role="alert">Not kept: {fault}</p>}
      <footer>
        {anchor && side === "new" && (
          <button
            type="button"
            class="plain"
            disabled={suggestion === undefined && tooLong}
            title={tooLong ? "A replacement has at most 20,000 characters, and these lines have more" : undefined}
            onClick={() => setSuggestion(suggestion === undefined ? anchor.lines.join("\n") : undefined)}
          >
            {suggestion === undefined ? "Suggest a replacement" : "Drop the replacement"}
          </button>
        )}
        <AttachButton place={place} />
        <Button onClick={discard}>Cancel</Button>
        <Button primary title="Ctrl+Enter or ⌘Enter" disabled={!said} onClick={save}>
          Save
        </Button>
      </footer>
    </form>
  );
}
