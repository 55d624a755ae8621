import type { FileDiff } from "../../diff/file.ts";
import type { Folds } from "./folds.ts";
import { fileFrom, hunkFrom, type LineOrHeading } from "./places.ts";
import type { Travel } from "./travel.ts";

type Actions = Record<"j" | "k" | "n" | "p" | "v" | "x", () => void>;

/** Returns the actions of the keys that work relative to the file being read. */
export function fileKeys(files: readonly FileDiff[], folds: Folds, { here, go }: Pick<Travel, "here" | "go">): Actions {
  const moving = (next: (from: LineOrHeading) => LineOrHeading | undefined) => (): void => {
    const from = here();
    const place = from && next(from);
    if (place) go(place);
  };
  const isOpen = (file: FileDiff): boolean => folds.of(file).open;
  return {
    j: moving((from) => fileFrom(from, 1, files)),
    k: moving((from) => fileFrom(from, -1, files)),
    n: moving((from) => hunkFrom(from, 1, files, isOpen)),
    p: moving((from) => hunkFrom(from, -1, files, isOpen)),
    v: moving(({ file }) => {
      const { viewed } = folds.of(file);
      folds.setViewed(file, !viewed);
      return (!viewed && fileFrom({ file }, 1, files)) || { file };
    }),
    x: moving(({ file }) => {
      folds.setOpen(file, !isOpen(file));
      return { file };
    }),
  };
}
