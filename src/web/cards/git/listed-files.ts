import { useMemo, useRef, useState } from "preact/hooks";
import type { FileDiff } from "../../diff/file.ts";
import { matchingFiles, type TreeRow, treeRows } from "./file-tree.ts";

const NONE: ReadonlySet<string> = new Set();

interface ListedFiles {
  filter: string;
  /** The indices of the files that the filter lets through. */
  matches: readonly number[];
  rows: readonly TreeRow[];
  setFilter(filter: string): void;
  toggle(folder: string): void;
}

/** Returns the same array while the paths are the same, so that a save does not build the tree again. */
function usePaths(files: readonly FileDiff[]): readonly string[] {
  const last = useRef<readonly string[]>([]);
  return useMemo(() => {
    const known = last.current;
    if (files.length !== known.length || files.some(({ path }, index) => path !== known[index]))
      last.current = files.map(({ path }) => path);
    return last.current;
  }, [files]);
}

/** Holds the tree's filter and folds. Each filter starts with every folder open, so that no fold hides a match. */
export function useListedFiles(files: readonly FileDiff[]): ListedFiles {
  const paths = usePaths(files);
  const [filter, setText] = useState("");
  const whole = useState(NONE);
  const filtered = useState(NONE);
  const [folded, setFolded] = filter.trim() === "" ? whole : filtered;
  const matches = useMemo(() => matchingFiles(paths, filter), [paths, filter]);
  const rows = useMemo(() => treeRows(paths, matches, folded), [paths, matches, folded]);
  return {
    filter,
    matches,
    rows,
    setFilter(text) {
      const [, setFoldedInFilter] = filtered;
      setText(text);
      setFoldedInFilter(NONE);
    },
    toggle: (folder) => setFolded((all) => all.symmetricDifference(new Set([folder]))),
  };
}
