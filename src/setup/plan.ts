import { lstatSync } from "node:fs";
import { resolve } from "node:path";
import type { FileChange } from "./change.ts";
import { type PlannedEdit, planEdits, type SettingsEdit, withText } from "./edit.ts";
import { type Layout, withLayout } from "./layout.ts";
import { readBefore, recordEdits, recordRemovals, type Setup } from "./record.ts";
import { removeFrom } from "./shape.ts";

export interface RemovalPlan {
  edits: PlannedEdit[];
  /** The paths that setup made, innermost first. Each folder among them goes if it is empty after the edits. */
  made: string[];
  /** A sentence for each entry that a removal leaves. */
  left: string[];
}

export function planSetup(setup: Setup): { edits: PlannedEdit[] } {
  const before = readBefore(setup);
  const edits = setup.changes.map((change) => ({
    ...change,
    edit: (text?: string) => change.apply(text, before.theirs),
  }));
  return { edits: planEdits([...recordEdits(setup, before), ...edits]) };
}

export function planRemoval(setups: readonly Setup[]): RemovalPlan {
  const edits = new Map<string, SettingsEdit>();
  const [made, left] = [new Set<string>(), new Set<string>()];
  const layouts = new Map<string, Layout>();
  for (const setup of setups) {
    const { theirs, missing, shapes } = readBefore(setup);
    for (const path of missing) made.add(path);
    for (const edit of recordRemovals(setup)) edits.set(edit.path, edit);
    for (const change of setup.changes) {
      const { path, about } = change;
      const shape = shapes.get(resolve(path));
      if (shape?.layout) layouts.set(path, shape.layout);
      function edit(text: string | undefined): string | undefined {
        const rest = removeFrom(text, change, theirs, shape);
        return missing.includes(resolve(path)) && holdsNothing(path, rest) ? undefined : rest;
      }
      edits.set(`${path} ${about}`, { ...change, edit });
      const staying = withText(path, (text) => stayingIn(change, edit(text)));
      for (const what of staying) left.add(`Left ${what}, because setup did not add it.`);
    }
  }
  const planned = planEdits([...edits.values()]).map(({ onDisk: { before, after }, ...edit }) => ({
    ...edit,
    onDisk: { before, after: after === undefined ? undefined : withLayout(after, layouts.get(edit.path)) },
  }));
  return { edits: planned, made: [...made].sort().reverse(), left: [...left] };
}

/** A link is the person's, even where setup once made a file. */
function holdsNothing(path: string, text = ""): boolean {
  return /^\s*(\{\s*\}\s*)?$/.test(text) && !lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
}

/** Names the entries that a removal leaves and that look like setup's. `rest` is the file's text after the removal. */
function stayingIn(change: FileChange, rest: string | undefined): string[] {
  if (change.isOwn) return rest ? [change.path] : [];
  return Object.keys(change.lookalikes?.(rest) ?? {}).map((name) => `${name} in ${change.path}`);
}
