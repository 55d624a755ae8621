import type { ComponentChildren, VNode } from "preact";
import { useContext, useMemo, useRef, useState } from "preact/hooks";
import type { Comment } from "../../../comments/comment.ts";
import type { FileDiff } from "../../diff/file.ts";
import type { DiffLayout } from "../../diff/lines.ts";
import { CommentsElsewhere } from "../../diff/review/elsewhere.tsx";
import { lineOfComment } from "../../diff/review/places.ts";
import { DiffReviewContext } from "../../diff/review/state.ts";
import { ViewportObserver } from "../../diff/viewport-observer.ts";
import { OpenComments } from "../../review/open-comments.tsx";
import { type Review, steadyList } from "../../review/state.ts";
import { useBrowserState } from "../../state/parts.ts";
import { IconButton } from "../../ui/button.tsx";
import { Segments } from "../../ui/segments.tsx";
import { CommitHeader } from "./commit.tsx";
import { fileKeys } from "./file-keys.ts";
import { FindBar } from "./find.tsx";
import { useFolds } from "./folds.ts";
import { KeyList, useKeys } from "./keys.tsx";
import { FileList } from "./list.tsx";
import { useNearFiles } from "./near-files.ts";
import { Placeholders } from "./placeholders.tsx";
import type { LineOrHeading } from "./places.ts";
import { useReadingPlace } from "./reading-place.ts";
import { FileSection } from "./section.tsx";
import type { ShownDiff } from "./shown-diff.ts";
import { Summary } from "./summary.tsx";
import { useTravel } from "./travel.ts";
import "./diff-view.css";

const LAYOUT_KEY = "ovvi.git.layout";
const LAYOUTS: Record<DiffLayout, string> = { unified: "Unified", split: "Side by side" };

interface Props {
  change: ShownDiff;
  fault?: string;
  placeName: string;
  /** The repository's folder, with its trailing slash. */
  root: string;
  review: Review;
  switcher: ComponentChildren;
  /** Says what is compared. A phone shows it only with the other options. */
  notice: ComponentChildren;
  /** Comes before the first file, and scrolls away with it. */
  preface: ComponentChildren;
  /** Stands in for the files when there are none. */
  empty: ComponentChildren;
}

/** Shows the list of files beside their diffs. The reading place is kept when the diff or the layout changes. */
export function DiffView({ change, fault, placeName, root, review, switcher, notice, preface, empty }: Props): VNode {
  const { files, commit, remarks } = change;
  const [layout, setLayout] = useState<DiffLayout>(localStorage.getItem(LAYOUT_KEY) === "split" ? "split" : "unified");
  const [listed, setListed] = useState(false);
  const phone = useBrowserState().phone.value;
  const [optionsShown, setOptionsShown] = useState(false);
  const [keysShown, setKeysShown] = useState(false);
  const [findsAsked, setFindsAsked] = useState(0);
  const scroller = useRef<HTMLDivElement>(null);
  const viewport = useMemo(() => new ViewportObserver(scroller), []);
  const placeholders = useMemo(() => new Placeholders(), []);
  const comments = useMemo(() => steadyList(() => [...review.earlier.value, ...review.comments.value]), [review]).value;
  const byPath = useMemo(() => new Map(files.map((file) => [root + file.path, file])), [files]);
  const folds = useFolds(root, comments, change.generated);
  const position = useReadingPlace(placeName, scroller, change, layout);
  const { current, target, here, go, track } = useTravel(scroller, files);
  const unfoldedFiles = useContext(DiffReviewContext)?.unfoldedFiles;
  const near = useNearFiles(scroller, files);

  const find = (): void => setFindsAsked(findsAsked + 1);
  useKeys(scroller, {
    ...fileKeys(files, folds, { here, go }),
    "/": find,
    "?": () => setKeysShown(!keysShown),
  });

  function choose(file: FileDiff): void {
    go({ file });
    setListed(false);
  }
  function show(match: LineOrHeading): void {
    if (!folds.of(match.file).open) folds.setOpen(match.file, true);
    go(match, (scroller.current?.clientHeight ?? 0) / 3);
  }
  function showComment(comment: Comment, number?: number): void {
    const file = byPath.get(review.pathOf(comment));
    if (file) show({ file, line: lineOfComment(comment, unfoldedFiles?.peek().get(file) ?? file.lines, number) });
  }
  function stopFinding(): void {
    setFindsAsked(0);
    scroller.current?.focus();
  }
  function chooseLayout(chosen: DiffLayout): void {
    localStorage.setItem(LAYOUT_KEY, chosen);
    setLayout(chosen);
  }

  function draw(file: FileDiff): VNode {
    const place = [target, position].find((place) => place?.file === file);
    if (!place && !near.has(file.path)) return placeholders.of(file, folds.of(file).open);
    return (
      <FileSection key={file.path} file={file} folds={folds} layout={layout} viewport={viewport} pinned={place?.line} />
    );
  }

  const findButton = <IconButton icon="search" label="Find (/)" onClick={find} />;
  const layouts = <Segments label="Layout" choices={LAYOUTS} value={layout} choose={chooseLayout} />;
  return (
    <div class="card git" data-listed={listed} data-phone={phone || undefined}>
      <div class="toolbar">
        <IconButton icon="menu" label="List the files" aria-expanded={listed} onClick={() => setListed(!listed)} />
        {switcher}
        <Summary change={change} folds={folds} />
        {phone ? (
          <IconButton
            icon="more"
            label="Options"
            aria-expanded={optionsShown}
            onClick={() => setOptionsShown(!optionsShown)}
          />
        ) : (
          <>
            {findButton}
            <IconButton icon="keyboard" label="Keys (?)" onClick={() => setKeysShown(!keysShown)} />
            {layouts}
          </>
        )}
      </div>
      {phone && optionsShown && (
        <div class="toolbar options">
          {layouts}
          {findButton}
        </div>
      )}
      {keysShown && <KeyList />}
      {findsAsked > 0 && (
        <FindBar files={files} scroller={scroller} asked={findsAsked} show={show} close={stopFinding} />
      )}
      {(!phone || optionsShown) && notice}
      {(fault ? [fault] : remarks).map((remark) => (
        <p key={remark} class="caution" role="status">
          {remark}
        </p>
      ))}
      <div class="columns">
        {files.length > 0 && <FileList files={files} folds={folds} current={current} choose={choose} />}
        <div class="diffs" ref={scroller} tabIndex={-1} onScroll={track}>
          {preface && <div class="preface">{preface}</div>}
          <OpenComments review={review} isDrawn={(comment) => byPath.has(review.pathOf(comment))} go={showComment} />
          {commit && <CommitHeader commit={commit} />}
          {(!change.partial || files.length === 0) && <CommentsElsewhere files={files} />}
          {files.map(draw)}
          {files.length === 0 && empty}
        </div>
      </div>
    </div>
  );
}
