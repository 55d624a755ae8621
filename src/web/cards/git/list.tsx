import type { ReadonlySignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { FileDiff } from "../../diff/file.ts";
import { Counts, FileName, StatusMark } from "../../diff/labels.tsx";
import { Icon } from "../../ui/icon.tsx";
import type { FileState, Folds } from "./folds.ts";
import "./list.css";

/** These sizes, in pixels, match the style sheet. */
const [ROW, PADDING] = [28, 6];
const SPARE_ROWS = 20;

interface Props {
  files: readonly FileDiff[];
  folds: Folds;
  /** The path of the file at the top of the viewport. */
  current: ReadonlySignal<string | undefined>;
  choose(file: FileDiff): void;
}

/** Lists the changed files. Only the rows near the viewport are drawn. */
export function FileList({ files, folds, current, choose }: Props): VNode {
  const list = useRef<HTMLElement>(null);
  const [top, setTop] = useState(0);
  const path = current.value ?? files[0]?.path;
  useLayoutEffect(() => {
    if (!list.current) return;
    const { scrollTop, clientHeight } = list.current;
    const start = files.findIndex((file) => file.path === path) * ROW;
    list.current.scrollTop = Math.min(start, Math.max(scrollTop, start + ROW + 2 * PADDING - clientHeight));
  }, [path]);

  const first = Math.max(0, Math.min(top, files.length) - SPARE_ROWS);
  const near = files.slice(first, top + Math.ceil(innerHeight / ROW) + SPARE_ROWS);
  return (
    <nav
      ref={list}
      aria-label="Changed files"
      onScroll={({ currentTarget }) => setTop(Math.floor(currentTarget.scrollTop / ROW))}
    >
      <div style={{ height: `${files.length * ROW}px`, paddingTop: `${first * ROW}px` }}>
        {near.map((file) => (
          <Entry key={file.path} file={file} state={folds.of(file)} chosen={file.path === path} choose={choose} />
        ))}
      </div>
    </nav>
  );
}

function Entry(props: { file: FileDiff; state: FileState; chosen: boolean } & Pick<Props, "choose">): VNode {
  const { file, state, chosen, choose } = props;
  return (
    <button type="button" class="row" aria-current={chosen ? "page" : undefined} onClick={() => choose(file)}>
      {state.viewed ? (
        <span class="mark viewed" role="img" aria-label="viewed" title="viewed">
          <Icon name="check" />
        </span>
      ) : (
        <StatusMark status={file.status} />
      )}
      <FileName path={file.path} />
      <CommentCount count={state.comments} />
      <Counts added={file.added} removed={file.removed} />
    </button>
  );
}

export function CommentCount({ count }: { count: number }): VNode | null {
  if (count === 0) return null;
  return (
    <span class="comment-count" role="img" aria-label={`${count} ${count === 1 ? "comment" : "comments"}`}>
      <Icon name="comment" />
      {count}
    </span>
  );
}
