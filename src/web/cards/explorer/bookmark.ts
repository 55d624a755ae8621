import { useState } from "preact/hooks";
import type { Opening } from "../../../cards/openings.ts";
import type { FileLine } from "../../../text/file-line.ts";

/** A line to highlight. `cause` identifies the request, so that asking for the same line again counts as new. */
export type MarkedLine = FileLine & { cause: string };

/** Where the person is in one card. A bookmark survives a reload, and the remount when the card is replaced. */
export interface Bookmark {
  /** Whether the person chose to show or to hide the tree. */
  tree?: boolean;
  root?: string;
  /** The folders that are open in the tree. */
  unfolded?: string[];
  /** The file that the person opened last. */
  path?: string;
  /** The heading that a link to `path` named. It is cleared once the file has been shown. */
  anchor?: string;
  /** The line that a link or an opening named last. */
  marked?: MarkedLine;
  /** In a folder's card, the files that Back returns to. */
  earlier?: string[];
  /** The last opening that has been acted on, and the folder that it named. */
  opening?: Opening;
  /** The files that the person chose to see as source. */
  sources?: string[];
}

export function useBookmark(iid: string): [Bookmark, (change: Bookmark) => void] {
  const key = `ovvi.explorer.${iid}`;
  const stored = (): Bookmark => JSON.parse(sessionStorage.getItem(key) ?? "{}");
  const [bookmark, setBookmark] = useState(stored);
  function mark(change: Bookmark): void {
    const changed = { ...stored(), ...change };
    sessionStorage.setItem(key, JSON.stringify(changed));
    setBookmark(changed);
  }
  return [bookmark, mark];
}
