import { useCallback } from "preact/hooks";

const PREFIX = "ovvi.place.";

/** Returns true only once for each `cause`, even across a reload. */
export function isNewCause(name: string, cause: string): boolean {
  if (sessionStorage.getItem(PREFIX + name) === cause) return false;
  sessionStorage.setItem(PREFIX + name, cause);
  return true;
}

export type RowRef = (row: HTMLElement | null) => void;

/** Brings a row into view once for each `cause`, so that a reload leaves the reading place alone. */
export function useReveal(name: string, cause: string | undefined, block: ScrollLogicalPosition): RowRef {
  return useCallback(
    (row) => {
      if (!row || !cause || !isNewCause(name, cause)) return;
      requestAnimationFrame(() => row.scrollIntoView({ block }));
    },
    [name, cause],
  );
}
