import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Comment } from "../../comments/comment.ts";
import { MAX_COMMENT_LENGTH } from "../../comments/limit.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { DraftHeading } from "../../store/drafts.ts";
import { useDraft } from "../state/drafts.ts";
import { useUploads } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { isComposing } from "../ui/keys.ts";
import { AttachButton } from "../upload/attach-button.tsx";
import { useFilesInText } from "../upload/use-files.ts";
import type { Review } from "./state.ts";
import "./composer.css";

/** What a new comment is on. */
export type CommentTarget = Pick<Comment, "path" | "side" | "anchor">;

interface Props {
  review: Review;
  /** A comment to edit, or the subject of a new one. */
  comment: Comment | CommentTarget;
  /** The comment's place in words, such as "Lines 3–5". */
  label?: string;
  /** A key to use instead of `draftKeyOf`, for a subject that changes while the comment is written. */
  draftKey?: string;
  /** Called after Save, Cancel or Escape. Only Escape keeps the draft, which returns for the same subject. */
  close(): void;
}

export function draftKeyOf({ scope }: Review, comment: Comment | CommentTarget): string {
  const { path, side, anchor } = comment;
  return `comment ${scope} ${"id" in comment ? comment.id : [path, side, anchor?.line, anchor?.endLine].join(" ")}`;
}

/** Writes or edits one comment. */
export function CommentComposer({ review, comment, label, draftKey, close }: Props): VNode {
  const uploads = useUploads();
  const saved = "id" in comment ? comment : undefined;
  const { path, side, anchor } = comment;
  const [key, name] = [
    draftKey ?? draftKeyOf(review, comment),
    `${path.split("/").at(-1)}${anchor ? `:${anchor.line}` : ""}`,
  ];
  const [text = "", setText] = useDraftOver({ key, title: `Comment on ${name}` }, saved?.text);
  const [suggestion, setSuggestion] = useDraftOver(
    { key: `${key} suggestion`, title: `Replacement for ${name}` },
    saved?.suggestion,
  );
  // The id is fixed, so that saving again after a lost reply does not make a second comment.
  const [id] = useState(() => saved?.id ?? crypto.randomUUID());
  const [fault, setFault] = useState<string>();
  const box = useRef<HTMLTextAreaElement>(null);
  const place = { to: { scope: review.scope }, part: key };
  useFilesInText(place, box);
  useLayoutEffect(() => {
    box.current?.focus({ preventScroll: true });
    box.current?.form?.scrollIntoView({ block: "nearest" });
  }, [key]);

  function discard(): void {
    setText(undefined);
    setSuggestion(undefined);
    close();
  }
  const tooLong = (anchor?.lines.join("\n").length ?? 0) > MAX_COMMENT_LENGTH;
  const said = text.trim() !== "" || suggestion !== undefined;
  const keep = useRef(async (): Promise<void> => {});
  keep.current = () => review.put({ id, path, side, anchor, text, suggestion }).then(discard);
  function save(): void {
    if (said && !uploads.holdsBack(place)) keep.current().catch((error: unknown) => setFault(messageOf(error)));
  }
  useLayoutEffect(() => {
    if (!said) return;
    const own = (): Promise<void> => keep.current();
    review.unsaved.value = [...review.unsaved.peek(), own];
    return () => {
      review.unsaved.value = review.unsaved.peek().filter((other) => other !== own);
    };
  }, [review, said]);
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
      {anchor?.quote && <blockquote>{anchor.quote}</blockquote>}
      <textarea
        ref={box}
        aria-label="Comment"
        placeholder="A comment for the agent"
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
      {fault && <p role="alert">Not saved: {fault}</p>}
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

/** Keeps a draft whose text starts as `saved`. An emptied box has no draft, but must not fall back to `saved`. */
function useDraftOver(heading: DraftHeading, saved?: string): [string | undefined, (text?: string) => void] {
  const [draft, setDraft] = useDraft(heading);
  const [otherwise, setOtherwise] = useState(saved);
  function set(text?: string): void {
    setOtherwise(text === undefined ? undefined : "");
    setDraft(text ?? "");
  }
  return [draft || otherwise, set];
}
