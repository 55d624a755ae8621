import type { ReadonlySignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { FileDiff } from "../../diff/file.ts";
import { rowAfterKey, rowShowing, type TreeRow } from "./file-tree.ts";
import type { Folds } from "./folds.ts";
import { ListFilter } from "./list-filter.tsx";
import { FileLabel, FolderLabel } from "./list-labels.tsx";
import { useListedFiles } from "./listed-files.ts";
import { useNearRows } from "./near-rows.ts";
import "./list.css";

interface Props {
  files: readonly FileDiff[];
  folds: Folds;
  /** The path of the file at the top of the viewport. */
  current: ReadonlySignal<string | undefined>;
  choose(file: FileDiff): void;
}

/** Shows the changed files as a tree with a filter. Only the rows near the viewport are drawn. */
export function FileList({ files, folds, current, choose }: Props): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const box = useRef<HTMLInputElement>(null);
  const { filter, matches, rows, setFilter, toggle } = useListedFiles(files);
  const { near, page, reveal } = useNearRows(scroller, rows.length);
  const path = current.value ?? files[0]?.path ?? "";
  const currentRow = useMemo(() => rowShowing(rows, path), [rows, path]);
  const [focusedKey, setFocusedKey] = useState<string>();
  const focusedRow = useMemo(
    () => (focusedKey === undefined ? -1 : rows.findIndex(({ key }) => key === focusedKey)),
    [rows, focusedKey],
  );
  // Tab stops at this row alone. It is drawn wherever it is, since a row that is removed loses the focus.
  const tabStop = focusedRow >= 0 ? focusedRow : Math.max(0, currentRow);
  const [focusRequest, setFocusRequest] = useState<{ index: number }>();

  useLayoutEffect(() => (currentRow < 0 ? undefined : reveal(currentRow)), [path, page > 0]);
  useLayoutEffect(() => reveal(filter.trim() ? 0 : tabStop), [filter]);
  useLayoutEffect(() => {
    if (!focusRequest) return;
    reveal(focusRequest.index);
    scroller.current?.querySelector<HTMLElement>('[tabindex="0"]')?.focus({ preventScroll: true });
  }, [focusRequest]);

  function focusRow(index: number): void {
    setFocusedKey(rows[index]?.key);
    setFocusRequest({ index });
  }
  function chooseFile(index = -1): void {
    const [file, element] = [files[index], scroller.current];
    if (!file) return;
    choose(file);
    // A drawer closes with the focus in it, so the pane takes the focus to keep the keys working.
    requestAnimationFrame(() => element?.checkVisibility() || element?.closest<HTMLElement>(".pane")?.focus());
  }
  function press(event: KeyboardEvent, row: TreeRow, at: number): void {
    const { key, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey) return;
    const to = rowAfterKey(rows, at, key, Math.max(1, page - 1));
    if (row.kind === "folder" && key === (row.open ? "ArrowLeft" : "ArrowRight")) toggle(row.path);
    else if (key === "ArrowUp" && at === 0) box.current?.focus();
    else if (to !== undefined) focusRow(to);
    else if (key === "Escape" && filter) setFilter("");
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  function draw(at: number): VNode | undefined {
    const row = rows[at];
    if (!row) return undefined;
    const file = row.kind === "file" ? files[row.index] : undefined;
    return (
      <button
        key={row.key}
        type="button"
        class="row"
        style={`--at: ${at}; --depth: ${row.depth}`}
        title={row.path}
        tabIndex={at === tabStop ? 0 : -1}
        aria-current={at === currentRow ? "page" : undefined}
        aria-expanded={row.kind === "folder" ? row.open : undefined}
        onClick={() => (row.kind === "folder" ? toggle(row.path) : chooseFile(row.index))}
        onKeyDown={(event) => press(event, row, at)}
        onFocus={() => setFocusedKey(row.key)}
        onBlur={() => setFocusedKey((key) => (key === row.key ? undefined : key))}
      >
        {row.kind === "folder" && <FolderLabel row={row} />}
        {file && <FileLabel name={row.name} file={file} state={folds.of(file)} />}
      </button>
    );
  }

  return (
    <nav aria-label="Changed files">
      <ListFilter
        box={box}
        filter={filter}
        matched={matches.length}
        total={files.length}
        setFilter={setFilter}
        chooseFirst={() => chooseFile(matches[0])}
        focusRows={() => focusRow(0)}
      />
      <div ref={scroller} class="file-tree" tabIndex={-1}>
        <div style={`--rows: ${rows.length}`}>{[...new Set([...near, tabStop])].sort((a, b) => a - b).map(draw)}</div>
      </div>
    </nav>
  );
}
