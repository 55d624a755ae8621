import type { Extension } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { createPortal, type VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { anchorAt, type LineSpan, type Lines, locate, splitLines } from "../../../comments/anchor.ts";
import type { Comment } from "../../../comments/comment.ts";
import { CommentComposer, newComment } from "../../review/composer.tsx";
import { type PlacedComment, threadKey, useThreadsIn } from "../../review/placed.tsx";
import { Slots } from "../../review/slots.ts";
import type { Review } from "../../review/state.ts";
import { spanLabel } from "../../review/thread.tsx";
import { commentMarks, setMarks } from "./comment-marks.ts";

const NEW = "new";

/** Shows comments between an editor's lines. Give `extension` to the editor, and render `threads` anywhere. */
export function useLineComments(
  editor: { current: EditorView | undefined },
  review: Review,
  path: string,
  placed: readonly PlacedComment[],
): { extension: Extension; threads: VNode } {
  const [written, setWritten] = useState<Comment>();
  const writing = written?.anchor;
  const slots = useMemo(() => new Slots(), []);
  const lines = (): Lines => splitLines(editor.current?.state.doc.toString() ?? "");

  function start(span: LineSpan, { extend }: { extend: boolean }): void {
    const all = lines();
    setWritten((open) => {
      const other = (extend && open?.anchor) || span;
      const line = Math.min(span.line, other.line, all.size);
      if (line <= 0) return undefined;
      const anchor = anchorAt(all, line, Math.max(span.endLine, other.endLine));
      return extend && open ? { ...open, anchor } : newComment({ path, side: "new", anchor });
    });
  }
  function close(): void {
    setWritten(undefined);
    editor.current?.focus();
  }

  useLayoutEffect(() => {
    const marks = placed.flatMap((one) =>
      one.span ? { ...one, span: one.span, slot: slots.for(threadKey(one)) } : [],
    );
    const own = writing ? [{ span: locate(writing, lines()) ?? writing, slot: slots.for(NEW) }] : [];
    editor.current?.dispatch({ effects: setMarks.of([...marks, ...own]) });
    slots.keepOnly([...placed.map(threadKey), NEW]);
  }, [placed, writing]);
  useLayoutEffect(() => writing && slots.for(NEW).querySelector("textarea")?.focus(), [writing]);

  const composer = written && (
    <CommentComposer
      key={written.id}
      review={review}
      comment={written}
      isNew
      label={spanLabel(writing)}
      close={close}
    />
  );
  const threads = (
    <>
      {useThreadsIn(slots, review, placed)}
      {createPortal(composer, slots.for(NEW))}
    </>
  );
  return { extension: useMemo(() => commentMarks(start), []), threads };
}
