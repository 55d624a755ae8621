import { useMemo, useState } from "preact/hooks";
import type { Comment } from "../../../comments/comment.ts";
import type { FileDiff } from "../../diff/file.ts";
import { isGenerated } from "./generated.ts";
import { useViewed } from "./viewed.ts";

/** The state that a file's heading and its row in the list show. */
export interface FileState {
  open: boolean;
  viewed: boolean;
  generated: boolean;
  comments: number;
}

export interface Folds {
  of(file: FileDiff): FileState;
  isViewed(file: FileDiff): boolean;
  setOpen(file: FileDiff, open: boolean): void;
  setViewed(file: FileDiff, viewed: boolean): void;
}

/** Folds a file that is viewed, or is generated and has no comments, unless the person has folded or opened it. */
export function useFolds(root: string, comments: readonly Comment[], markedGenerated: readonly string[]): Folds {
  const [viewedKeys, mark] = useViewed();
  const [chosen, setChosen] = useState<ReadonlyMap<string, boolean | undefined>>(new Map());
  return useMemo(() => {
    const byPath = Map.groupBy(comments, ({ path }) => path);
    const marked = new Set(markedGenerated);
    const choose = ({ path }: FileDiff, open?: boolean): void => setChosen((all) => new Map(all).set(path, open));
    return {
      of({ key, path }) {
        const [viewed, generated] = [viewedKeys.has(key), marked.has(path) || isGenerated(path)];
        const comments = byPath.get(root + path)?.length ?? 0;
        return { open: chosen.get(path) ?? (!viewed && (!generated || comments > 0)), viewed, generated, comments };
      },
      isViewed: ({ key }) => viewedKeys.has(key),
      setOpen: choose,
      setViewed(file, viewed) {
        mark(file.key, viewed);
        choose(file, undefined);
      },
    };
  }, [root, comments, markedGenerated, viewedKeys, chosen]);
}
