import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { printable, shortFolder } from "../../protocol/text.ts";
import type { Finishing } from "../../tasks/archive.ts";
import type { Removal } from "../../tasks/worktree-removal.ts";
import { useLink } from "../state/parts.ts";
import { useCall } from "./use-call.ts";
import "./form.css";

/** Asks what the removal of the folder's worktree would do. There is no `removal` unless ovvi made one there. */
export function useRemoval(finishing: Finishing): {
  removal?: Removal;
  isRead: boolean;
  fault?: string;
  readAgain(): void;
} {
  const link = useLink();
  const [tries, setTries] = useState(0);
  const { result, fault } = useCall(finishing.machine, `${tries} ${finishing.folder}`, (signal) =>
    link.call("tasks.removal", finishing, signal),
  );
  const isRead = result !== undefined || fault !== undefined;
  return { removal: result ?? undefined, isRead, fault, readAgain: () => setTries(tries + 1) };
}

export function RemovalWords({ removal }: { removal: Removal }): VNode {
  const { root, obstacle, branch, mergedInto, ignored, ignoredCount } = removal;
  const worktree = <code>{shortFolder(root)}</code>;
  if (obstacle)
    return (
      <p>
        The worktree {worktree} stays, because {obstacle}.
      </p>
    );
  const more = ignoredCount > ignored.length ? [`… and ${ignoredCount - ignored.length} more`] : [];
  return (
    <>
      <p>
        The worktree {worktree} has no uncommitted work, so it can be removed.{" "}
        {mergedInto
          ? `The branch ${branch} would go too, since ${mergedInto} has all its commits.`
          : branch && `The branch ${branch} stays.`}{" "}
        {ignoredCount > 0 && "These ignored files would go:"}
      </p>
      {ignoredCount > 0 && <pre>{[...ignored.map(printable), ...more].join("\n")}</pre>}
    </>
  );
}

export function removedWords(withBranch: boolean): string {
  return withBranch ? "The worktree and its branch are removed." : "The worktree is removed.";
}
