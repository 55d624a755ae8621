import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { FileDiff } from "../../diff/file.ts";
import { Hunks } from "../../diff/hunks.tsx";
import { Counts, FileName, StatusMark } from "../../diff/labels.tsx";
import type { DiffLayout, Line } from "../../diff/lines.ts";
import type { ViewportObserver } from "../../diff/viewport-observer.ts";
import { Icon } from "../../ui/icon.tsx";

interface Props {
  file: FileDiff;
  layout: DiffLayout;
  viewport: ViewportObserver;
  pinned?: Line;
}

/** One file: a heading that stays in view and folds it, and its lines. */
export function FileSection({ file, layout, viewport, pinned }: Props): VNode {
  const section = useRef<HTMLElement>(null);
  const [open, setOpen] = useState(true);
  function toggle(): void {
    setOpen(!open);
    // The heading may be stuck far below the file's start, and would vanish from under the pointer.
    if (open) requestAnimationFrame(() => section.current?.scrollIntoView({ block: "nearest" }));
  }
  const { path, status, notes, lines } = file;
  // A file that is all new or all gone has only one side.
  const sides = status === "added" || status === "deleted" ? "unified" : layout;
  return useMemo(
    () => (
      <section ref={section} aria-label={path}>
        <button type="button" class="heading" aria-expanded={open} onClick={toggle}>
          <Icon name="chevron" />
          <StatusMark status={status} />
          <FileName path={path} />
          <Counts added={file.added} removed={file.removed} />
        </button>
        {open && notes.length > 0 && <p class="notes">{notes.join(" · ")}</p>}
        {open && <Hunks path={path} lines={lines} layout={sides} viewport={viewport} pinned={pinned} />}
      </section>
    ),
    [file, sides, pinned, open],
  );
}
