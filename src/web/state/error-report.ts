import { useLayoutEffect } from "preact/hooks";
import type { PaneRef } from "../../session/ref.ts";
import { useScreen } from "./parts.ts";
import { paneKey } from "./world.ts";

/** Reports a card's error to the listener, so that `ovvi card` can show it. */
export function useErrorReport(at: PaneRef, error: string | undefined): void {
  const screen = useScreen();
  useLayoutEffect(() => {
    if (error === undefined) return;
    // The frame clears a replaced card's report, which can be after the new card has made its own.
    const stop = screen.problems.subscribe(
      (problems) => problems.get(paneKey(at))?.error ?? screen.report(at, { error }),
    );
    return () => {
      stop();
      screen.report(at, { error: undefined });
    };
  }, [error]);
}
