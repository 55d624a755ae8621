import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { FileDiff } from "../../diff/file.ts";
import { Counts, FileName, StatusMark } from "../../diff/labels.tsx";
import type { DiffLayout, Line } from "../../diff/lines.ts";
import { CommentOnFile, FileLines } from "../../diff/review/file-lines.tsx";
import type { ViewportObserver } from "../../diff/viewport-observer.ts";
import { Icon } from "../../ui/icon.tsx";
import { CommentCount } from "./comment-count.tsx";
import type { Folds } from "./folds.ts";
import { WithoutLines } from "./without-lines.tsx";
import "./section.css";

interface Props {
  file: FileDiff;
  folds: Folds;
  layout: DiffLayout;
  viewport: ViewportObserver;
  pinned?: Line;
}

/** Shows one file's lines under a sticky heading that folds them. */
export function FileSection({ file, folds, layout, viewport, pinned }: Props): VNode {
  const section = useRef<HTMLElement>(null);
  const { open, viewed, generated, comments } = folds.of(file);
  function toggle(change: () => void): void {
    change();
    // The heading may be stuck far below the file's start, and would vanish from under the pointer.
    if (open) requestAnimationFrame(() => section.current?.scrollIntoView({ block: "nearest" }));
  }
  const { path, status, notes } = file;
  // An added or deleted file has only one side.
  const sides = status === "added" || status === "deleted" ? "unified" : layout;
  return useMemo(
    () => (
      <section ref={section} aria-label={path}>
        <div class="heading">
          <button type="button" aria-expanded={open} onClick={() => toggle(() => folds.setOpen(file, !open))}>
            <Icon name="chevron" />
            <StatusMark status={status} />
            <FileName path={path} />
            {generated && <span class="folder">generated</span>}
            <CommentCount count={comments} />
            <Counts added={file.added} removed={file.removed} />
          </button>
          <CommentOnFile path={path} reveal={() => folds.setOpen(file, true)} />
          <label title="Viewed (v)">
            <input type="checkbox" checked={viewed} onChange={() => toggle(() => folds.setViewed(file, !viewed))} />
            Viewed
          </label>
        </div>
        {open && notes.length > 0 && <p class="notes">{notes.join(" · ")}</p>}
        {open && <WithoutLines file={file} viewport={viewport} />}
        {open && <FileLines file={file} layout={sides} viewport={viewport} pinned={pinned} />}
      </section>
    ),
    [file, sides, pinned, open, viewed, generated, comments],
  );
}
