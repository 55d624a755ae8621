import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { PaneRef } from "../../../session/ref.ts";
import { usePage } from "../../state/page.ts";
import { paneKey } from "../../state/world.ts";
import { EmptyState } from "../../ui/empty-state.tsx";
import type { FileError } from "./file-buffer.ts";

const TITLES: Record<string, string> = {
  ENOENT: "This file has been deleted",
  EACCES: "You may not read this file",
  not_a_file: "This is not a regular file",
  too_large: "This file is too large to show",
};

export function errorTitle({ code = "" }: FileError): string {
  return TITLES[code] ?? "This file cannot be read";
}

export function Unreadable({ fault }: { fault: FileError }): VNode {
  return (
    <EmptyState title={errorTitle(fault)}>
      <p>{fault.message}</p>
    </EmptyState>
  );
}

/** Lets `ovvi card` tell of it. */
export function useErrorReport(at: PaneRef, error: string | undefined): void {
  const { screen } = usePage();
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
