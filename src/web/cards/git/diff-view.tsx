import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useCallback, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { FileDiff } from "../../diff/file.ts";
import { Counts } from "../../diff/labels.tsx";
import type { DiffLayout } from "../../diff/lines.ts";
import { ViewportObserver } from "../../diff/viewport-observer.ts";
import { Icon } from "../../ui/icon.tsx";
import { Segments } from "../../ui/segments.tsx";
import { CommitHeader } from "./commit.tsx";
import { FileList } from "./list.tsx";
import { useReadingPlace } from "./reading-place.ts";
import { firstInView, scrollTo, sectionsIn } from "./scroll-position.ts";
import { FileSection } from "./section.tsx";
import type { ShownDiff } from "./shown-diff.ts";

const LAYOUT_KEY = "ovvi.git.layout";
const LAYOUTS: Record<DiffLayout, string> = { unified: "Unified", split: "Side by side" };

/** The list of files beside their diffs. What the person is reading stays put when the change or the layout does not. */
export function DiffView({ change, fault, placeKey }: { change: ShownDiff; fault?: string; placeKey: string }): VNode {
  const { files, commit, leftOut } = change;
  const [layout, setLayout] = useState<DiffLayout>(localStorage.getItem(LAYOUT_KEY) === "split" ? "split" : "unified");
  const [listed, setListed] = useState(false);
  const current = useSignal<string | undefined>(undefined);
  const scroller = useRef<HTMLDivElement>(null);
  const viewport = useMemo(() => new ViewportObserver(scroller), []);

  const position = useReadingPlace(placeKey, scroller, files, layout);
  const drawn = useRef(files);
  useLayoutEffect(() => {
    drawn.current = files;
    trackFile();
  }, [files, layout]);

  function trackFile(): void {
    if (scroller.current) current.value = files[firstInView(sectionsIn(scroller.current), scroller.current)]?.path;
  }

  const choose = useCallback((file: FileDiff): void => {
    if (scroller.current) scrollTo({ file, offset: 0 }, scroller.current, drawn.current);
    setListed(false);
    // After the scroll event, since one of the last files cannot reach the top.
    requestAnimationFrame(() => {
      current.value = file.path;
    });
  }, []);

  function chooseLayout(chosen: DiffLayout): void {
    localStorage.setItem(LAYOUT_KEY, chosen);
    setLayout(chosen);
  }

  const conflicts = files.filter(({ status }) => status === "conflicted").length;
  const total = (count: "added" | "removed"): number => files.reduce((sum, file) => sum + file[count], 0);
  return (
    <div class="card git" data-listed={listed}>
      <div class="toolbar">
        <button
          type="button"
          class="icon-button"
          aria-label="List the files"
          aria-expanded={listed}
          onClick={() => setListed(!listed)}
        >
          <Icon name="menu" />
        </button>
        <p class="summary">
          {files.length.toLocaleString()} {files.length === 1 ? "file" : "files"}
          {conflicts > 0 && `, ${conflicts.toLocaleString()} in conflict`}
          <Counts added={total("added")} removed={total("removed")} />
        </p>
        <Segments label="Layout" choices={LAYOUTS} value={layout} choose={chooseLayout} />
      </div>
      {(fault ?? leftOut) && (
        <p class="caution" role="status">
          {fault ?? leftOut}
        </p>
      )}
      <div class="columns">
        {files.length > 0 && <FileList files={files} current={current} choose={choose} />}
        <div class="diffs" ref={scroller} tabIndex={-1} onScroll={trackFile}>
          {commit && <CommitHeader commit={commit} />}
          {files.map((file) => (
            <FileSection
              key={file.path}
              file={file}
              layout={layout}
              viewport={viewport}
              pinned={file === position?.file ? position.line : undefined}
            />
          ))}
          {files.length === 0 && !leftOut && <p class="notes">This commit changes no file.</p>}
        </div>
      </div>
    </div>
  );
}
