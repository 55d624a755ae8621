import { useSignal } from "@preact/signals";
import { createPortal, type VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { anchorAt, locate, splitLines } from "../../comments/anchor.ts";
import type { Comment } from "../../comments/comment.ts";
import { useBrowserState, useToasts } from "../state/parts.ts";
import type { DrawnText } from "../text/article.ts";
import { Markdown, type PathResolver } from "../text/markdown.tsx";
import { SourceMap } from "../text/source-map.ts";
import { Button } from "../ui/button.tsx";
import { isLetter, isTyping } from "../ui/keys.ts";
import { CommentComposer, newComment } from "./composer.tsx";
import { showMarks } from "./document-marks.ts";
import { selectBlock, selectedIn, selectTapped, useSelectionEnd } from "./document-selection.ts";
import { useTasks } from "./document-tasks.ts";
import { type PlacedComment, threadKey, useThreadsIn } from "./placed.tsx";
import { Slots } from "./slots.ts";
import type { Review } from "./state.ts";
import { spanLabel } from "./thread.tsx";
import "./document.css";

const MAX_QUOTE = 2000;
const NEW = "new";

interface Props {
  review: Review;
  path: string;
  /** The text that the comments are anchored to. */
  source: string;
  /** The Markdown to draw, line for line with `source`. */
  text: string;
  /** The comments on the text. Only comments that have a span are shown. */
  placed: readonly PlacedComment[];
  file?: PathResolver;
  anchor?: string;
  /** Called with the new source when a task is ticked or cleared. */
  rewrite?(source: string): void;
}

/** Renders Markdown, and lets the person comment on the text that they select. */
export function ReviewedDocument({ review, path, source, text, placed, file, anchor, rewrite }: Props): VNode {
  const browserState = useBrowserState();
  const { toast } = useToasts();
  const root = useRef<HTMLDivElement>(null);
  const [drawing, setDrawing] = useState<DrawnText>();
  const colourings = useSignal(0);
  const [written, setWritten] = useState<Comment>();
  const writing = written?.anchor;
  const end = useSelectionEnd(root);
  useTasks(root, drawing, { source, text, rewrite });
  const slots = useMemo(() => new Slots(), []);
  const mapOf = useMemo(() => {
    let map: SourceMap | undefined;
    return () => (map ??= drawing && new SourceMap(drawing));
  }, [drawing]);
  const shown = placed.flatMap((one) => (one.span ? { ...one, span: one.span } : []));
  const threads = useThreadsIn(slots, review, placed);
  const writingAt = useMemo(() => writing && (locate(writing, splitLines(source)) ?? writing), [writing, source]);
  const focused = useRef<HTMLElement>(undefined);
  // The focus is noted before the text is redrawn, because a redraw can take a slot out of the DOM for a moment.
  if (root.current?.contains(document.activeElement)) focused.current = document.activeElement as HTMLElement;

  useLayoutEffect(() => {
    if (drawing?.text !== text) return;
    const marks = [
      ...shown.map((one) => ({ ...one, slot: slots.for(threadKey(one)), anchor: one.comment.anchor })),
      ...(writingAt ? [{ span: writingAt, slot: slots.for(NEW), anchor: writing }] : []),
    ];
    slots.keepOnly([...shown.map(threadKey), ...(writing ? [NEW] : [])]);
    const displaced = focused.current?.isConnected === false ? focused.current : undefined;
    const map = marks.length > 0 ? mapOf() : undefined;
    const clear = map && showMarks(map, marks);
    displaced?.focus({ preventScroll: true });
    return clear;
  }, [drawing, text, placed, writingAt, colourings.value]);
  useLayoutEffect(() => writing && slots.for(NEW).querySelector("textarea")?.focus(), [writing]);
  // The person can ask to comment before a long text is fully drawn, and the request then waits for the drawing.
  const askedEarly = useRef(false);
  useLayoutEffect(() => void (askedEarly.current && comment()), [drawing]);

  function comment(): void {
    const range = selectedIn(root.current);
    askedEarly.current = range !== undefined && drawing?.text !== text;
    if (!range || askedEarly.current) return;
    const found = mapOf()?.selected(range);
    if (!found) return void toast("Select some words with it. A figure takes comments in the source.");
    const anchor = anchorAt(splitLines(source), found.line, found.endLine, found.quote.slice(0, MAX_QUOTE));
    setWritten(newComment({ path, side: "new", anchor: { ...anchor, repeat: found.repeat } }));
    getSelection()?.removeAllRanges();
  }
  function close(): void {
    setWritten(undefined);
    root.current?.focus({ preventScroll: true });
    // The caret goes to the commented text, so that J and K continue from there.
    getSelection()?.collapse((writingAt && mapOf()?.rangeOf(writingAt)?.endContainer) ?? null);
  }
  function press(event: KeyboardEvent): void {
    if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (isLetter(event, "c")) comment();
    else if (isLetter(event, "j")) selectBlock(event.currentTarget as HTMLElement, 1);
    else if (isLetter(event, "k")) selectBlock(event.currentTarget as HTMLElement, -1);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <div
      ref={root}
      class="reviewed"
      role="document"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard selects in it
      tabIndex={0}
      data-marked={shown.length > 0 || writing !== undefined || undefined}
      aria-busy={drawing?.text !== text}
      aria-keyshortcuts="j k c"
      onKeyDown={press}
      onClick={browserState.touchScreen.value ? selectTapped : undefined}
    >
      <Markdown text={text} file={file} anchor={anchor} onDrawn={setDrawing} onColoured={() => colourings.value++} />
      {end && (
        <Button
          primary
          class="by-selection"
          title="Comment on the selection (C)"
          style={{ "--x": `${end.x}px`, "--y": `${end.y}px` }}
          onMouseDown={(event) => event.preventDefault()}
          onClick={comment}
        >
          Comment
        </Button>
      )}
      {threads}
      {written &&
        createPortal(
          <CommentComposer
            key={written.id}
            review={review}
            comment={written}
            isNew
            label={spanLabel(writingAt)}
            close={close}
          />,
          slots.for(NEW),
        )}
    </div>
  );
}
