import { useState } from "preact/hooks";
import type { Opening } from "../../../cards/openings.ts";
import type { FileLine } from "../../../text/file-line.ts";

/** `cause` tells one request for a line from the next. */
export type MarkedLine = FileLine & { cause: string };

/** Where the person is in one card. It outlasts a reload, and the new start that each replace gives the card. */
export interface Bookmark {
  /** Whether they asked for the tree, or to be rid of it. */
  tree?: boolean;
  root?: string;
  /** The folders that are open in the tree. */
  unfolded?: string[];
  /** The file that they went to last. */
  path?: string;
  /** The heading that the link to it named, until the file has been shown. */
  anchor?: string;
  /** The line that a link or an opening named last. */
  marked?: MarkedLine;
  /** In a folder's card, the files that Back returns to. */
  earlier?: string[];
  /** The last opening that has been acted on, and the folder that it named. */
  opening?: Opening;
  /** The files whose source they chose to see. */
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
