import * as v from "valibot";
import type { FileChange, Theirs } from "./change.ts";
import { asOnDisk, withText } from "./edit.ts";
import { filledPaths, keeping } from "./jsonc.ts";
import { Layout, layoutOf } from "./layout.ts";

/** What a settings file had before setup that its text no longer tells. */
export const Shape = v.object({
  /** The paths of the person's empty lists and objects, which setup has added to. */
  empty: v.array(v.array(v.string())),
  layout: v.optional(Layout),
});
export type Shape = v.InferOutput<typeof Shape>;

/** Tries a setup and its removal on the file at `path`, to learn what they would lose. `known` is an earlier setup's. */
export function shapeOf(
  path: string,
  changes: readonly FileChange[],
  theirs: Theirs,
  known?: Shape,
): Shape | undefined {
  const without = (text: string, shape?: Shape): string | undefined =>
    changes.reduce<string | undefined>((rest, change) => removeFrom(rest, change, theirs, shape), text);
  return withText(path, (before, raw) => {
    if (before === undefined || raw === undefined) return undefined;
    const after = changes.reduce((text, change) => change.apply(text, theirs), before);
    if (after === before) return known;
    const empty = filledPaths(before, after);
    const shape =
      without(before) === before
        ? { empty, layout: layoutOf(raw, asOnDisk(without(after, { empty }) ?? "", raw)) }
        : { ...known, empty: [...(known?.empty ?? []), ...empty] };
    return shape.layout || shape.empty.length > 0 ? shape : undefined;
  });
}

export function removeFrom(
  text: string | undefined,
  change: FileChange,
  theirs: Theirs,
  shape: Shape | undefined,
): string | undefined {
  return text && shape
    ? keeping(text, shape.empty, (held) => change.remove(held, theirs))
    : change.remove(text, theirs);
}
