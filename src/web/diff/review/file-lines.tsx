import { createPortal, type VNode } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { anchorAt, type LineSpan } from "../../../comments/anchor.ts";
import type { Comment } from "../../../comments/comment.ts";
import { CommentComposer, newComment } from "../../review/composer.tsx";
import { spanLabel, Thread } from "../../review/thread.tsx";
import { IconButton } from "../../ui/button.tsx";
import type { FileDiff } from "../file.ts";
import { Hunks, type HunksProps } from "../hunks.tsx";
import type { Additions } from "../rows.tsx";
import { useChoosing } from "./choosing.ts";
import { UnfoldButtons } from "./gap.tsx";
import { Movable, MovableSlot } from "./movable.tsx";
import { covers, endsAt, type VersionSpan } from "./places.ts";
import { type PlacedInDiff, useShownLines } from "./shown-lines.ts";
import { type DiffReview, DiffReviewContext } from "./state.ts";
import "./file-lines.css";

function useDiffReviewContext(): DiffReview {
  const shared = useContext(DiffReviewContext);
  if (!shared) throw new Error("a diff takes comments only within a DiffReviewContext");
  return shared;
}

/** The button in a file's heading that starts a comment on the whole file. `reveal` opens the file if it is folded. */
export function CommentOnFile({ path, reveal }: { path: string; reveal(): void }): VNode {
  const shared = useDiffReviewContext();
  function start(): void {
    reveal();
    shared.file(path).writing.value = { comment: newComment({ path: shared.root + path, side: "new" }), isNew: true };
  }
  return <IconButton icon="comment" label="Comment on this file" onClick={start} />;
}

/** Shows one file's hunks, with their comments and gaps that unfold. Comments with no place in the lines come first. */
export function FileLines({ file, ...props }: { file: FileDiff } & Omit<HunksProps, "path" | "lines">): VNode {
  const shared = useDiffReviewContext();
  const [{ review }, { path }] = [shared, file];
  const state = shared.file(path);
  const writing = state.writing.value;
  const editedId = writing?.isNew === false ? writing.comment.id : undefined;
  const { lines, versions, placed, writingAt, settled, fault } = useShownLines(shared, file);
  const box = useMemo(() => writing && new Movable(), [writing?.comment.id]);
  const group = useRef<HTMLFieldSetElement>(null);

  const anchorOf = ({ side, line, endLine }: VersionSpan) => anchorAt(versions()[side], line, endLine);
  const { chosen, reached, handlers } = useChoosing(lines, editedId ? undefined : writingAt, (place, extending) => {
    const { side } = place;
    const target = { path: shared.root + path, side, anchor: anchorOf(place), origin: shared.originOf(file, side) };
    const comment = extending && writing ? { ...writing.comment, ...target } : newComment(target);
    state.writing.value = { comment, isNew: true };
  });
  // When the file is folded, what was typed stays as a comment.
  useLayoutEffect(
    () => () => {
      state.writing.value = undefined;
    },
    [state],
  );
  function edit(comment: Comment): void {
    state.writing.value = { comment, isNew: false };
  }
  function close(): void {
    if (state.writing.peek()?.comment.id === writing?.comment.id) state.writing.value = undefined;
    if (box?.element.matches(":focus-within")) group.current?.focus({ preventScroll: true });
  }
  function unfold(span: LineSpan): void {
    state.unfolded.value = [...state.unfolded.value, span];
  }

  const thread = ({ comment, earlier, place }: PlacedInDiff): VNode | false =>
    (earlier || comment.id !== editedId) && (
      <Thread
        key={`${earlier} ${comment.id}`}
        review={review}
        comment={comment}
        label={spanLabel(place ?? comment.anchor, place?.side ?? comment.side)}
        quoted={!place}
        outdated={!place && comment.anchor && settled}
        edit={() => edit(comment)}
      />
    );
  const additions = useMemo((): Additions => {
    const marked = chosen ?? writingAt;
    return {
      isChosen: (line, side) => (!side || side === marked?.side) && covers(marked, line),
      inGap: (gap) => gap.hides && <UnfoldButtons hides={gap.hides} last={gap === lines.at(-1)} unfold={unfold} />,
      below: (row) => [
        placed.filter(({ place }) => row.some((line) => endsAt(place, line))).map(thread),
        box && row.some((line) => endsAt(writingAt, line)) && <MovableSlot key="box" holds={box} />,
      ],
      isKept: (line) => line === reached || endsAt(writingAt, line),
    };
  }, [lines, placed, writingAt, box, reached, chosen?.side, chosen?.line, chosen?.endLine]);

  return (
    <>
      {fault && (
        <p class="notes" role="alert">
          More lines cannot be shown: {fault}
        </p>
      )}
      {placed.filter(({ place }) => !place).map(thread)}
      {box && !writingAt && <MovableSlot holds={box} />}
      <fieldset
        ref={group}
        class="commentable"
        aria-label="Lines. The arrow keys choose some, and Enter comments on them."
        tabIndex={lines.length > 0 ? 0 : -1}
        {...handlers}
      >
        <Hunks {...props} path={path} lines={lines} additions={additions} />
      </fieldset>
      {writing &&
        box &&
        createPortal(
          <CommentComposer
            key={writing.comment.id}
            review={review}
            comment={writingAt ? { ...writing.comment, anchor: anchorOf(writingAt) } : writing.comment}
            isNew={writing.isNew}
            label={spanLabel(writingAt ?? writing.comment.anchor, writing.comment.side)}
            close={close}
          />,
          box.element,
        )}
    </>
  );
}
