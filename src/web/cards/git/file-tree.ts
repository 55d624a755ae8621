interface Row {
  /** No other row has this key, and the row keeps it when other files come and go. */
  key: string;
  name: string;
  /** A folder's path ends in a slash. */
  path: string;
  depth: number;
}

export interface FileRow extends Row {
  kind: "file";
  /** The file's place in the diff. */
  index: number;
}

export interface FolderRow extends Row {
  kind: "folder";
  open: boolean;
  /** How many of the listed files are in the folder, at any depth. */
  count: number;
}

export type TreeRow = FileRow | FolderRow;

/** Returns the indices of the paths that hold every word of the filter, in any order and any letter case. */
export function matchingFiles(paths: readonly string[], filter: string): number[] {
  const plain = (text: string): string => text.normalize().toLowerCase();
  const words = plain(filter).match(/\S+/g);
  const all = paths.map((_, index) => index);
  if (!words) return all;
  return all.filter((index) => {
    const path = plain(paths[index] ?? "");
    return words.every((word) => path.includes(word));
  });
}

/** Returns the folder of `path` that is directly in `parent`. An untracked repository ends in a slash, but is a file. */
function folderBelow(parent: string, path: string): string | undefined {
  const end = path.indexOf("/", parent.length) + 1;
  return end > 0 && end < path.length ? path.slice(0, end) : undefined;
}

/**
 * Returns the rows of the tree of the `listed` paths, without the contents of the `folded` folders. The order is always
 * that of the paths, so a folder whose files are not together has a row for each run of them.
 */
export function treeRows(paths: readonly string[], listed: readonly number[], folded: ReadonlySet<string>): TreeRow[] {
  const rows: TreeRow[] = [];
  const runs = new Map<string, number>();
  const pathAt = (at: number): string => paths[listed[at] ?? -1] ?? "";

  function endOf(folder: string, start: number, limit: number): number {
    let end = start + 1;
    while (end < limit && pathAt(end).startsWith(folder) && pathAt(end) !== folder) end++;
    return end;
  }
  function lastInChain(folder: string, start: number, end: number): string {
    const inner = folded.has(folder) ? undefined : folderBelow(folder, pathAt(start));
    return inner && endOf(inner, start, end) === end ? lastInChain(inner, start, end) : folder;
  }
  function addFolder(parent: string, folder: string, start: number, end: number, depth: number): void {
    const [path, run] = [lastInChain(folder, start, end), runs.get(folder) ?? 0];
    const [name, open] = [path.slice(parent.length, -1), !folded.has(path)];
    runs.set(folder, run + 1);
    rows.push({ kind: "folder", key: `/${run}/${folder}`, name, path, depth, open, count: end - start });
    if (open) addContents(path, start, end, depth + 1);
  }
  function addContents(parent: string, start: number, limit: number, depth: number): void {
    for (let at = start; at < limit; ) {
      const path = pathAt(at);
      const folder = folderBelow(parent, path);
      const end = folder ? endOf(folder, at, limit) : at + 1;
      if (folder) addFolder(parent, folder, at, end, depth);
      else rows.push({ kind: "file", key: path, name: path.slice(parent.length), path, depth, index: listed[at] ?? 0 });
      at = end;
    }
  }
  addContents("", 0, listed.length, 0);
  return rows;
}

/** Returns the index of a file's row, or of the folded folder that hides it, or else -1. */
export function rowShowing(rows: readonly TreeRow[], path: string): number {
  return rows.findIndex((row) => (row.kind === "file" ? row.path === path : !row.open && path.startsWith(row.path)));
}

/** Returns the index of the row that a key leads to, or undefined if the key is not one that moves. */
export function rowAfterKey(rows: readonly TreeRow[], from: number, key: string, page: number): number | undefined {
  const depth = rows[from]?.depth ?? 0;
  const moves: Record<string, () => number> = {
    ArrowDown: () => from + 1,
    ArrowUp: () => from - 1,
    PageDown: () => from + page,
    PageUp: () => from - page,
    Home: () => 0,
    End: () => rows.length - 1,
    ArrowRight: () => (rows[from + 1]?.depth === depth + 1 ? from + 1 : from),
    ArrowLeft: () => (depth === 0 ? from : rows.findLastIndex((row, at) => at < from && row.depth < depth)),
  };
  const to = moves[key]?.();
  return to === undefined ? undefined : Math.max(0, Math.min(to, rows.length - 1));
}
