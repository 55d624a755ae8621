import { dirname } from "node:path";
import * as v from "valibot";
import { type FileChange, isSetupsSkill, SKILL, type Theirs } from "./change.ts";
import { type PlannedEdit, planEdits, type SettingsEdit, withText } from "./edit.ts";
import { namesHook, namesShim } from "./portable.ts";

const ABOUT_RECORD = "the list of your own entries";
const StoredTheirs = v.pipe(v.string(), v.parseJson(), v.record(v.string(), v.unknown()));

export interface Setup {
  agent: string;
  changes: readonly FileChange[];
}

export interface SetupPlan {
  edits: PlannedEdit[];
  /** A sentence for each entry that a removal leaves. */
  left: string[];
}

export function planSetup(setup: Setup): SetupPlan {
  const theirs = theirsIn(setup);
  const record = Object.keys(theirs).length > 0 ? `${JSON.stringify(theirs, null, 2)}\n` : undefined;
  const edits = setup.changes.map((change) => ({ ...change, edit: (text?: string) => change.apply(text, theirs) }));
  return { edits: planEdits([...recordEdit(setup, record), ...edits]), left: [] };
}

export function planRemoval(setups: readonly Setup[]): SetupPlan {
  const edits = new Map<string, SettingsEdit>();
  const left = new Set<string>();
  for (const setup of setups) {
    const theirs = theirsIn(setup);
    for (const edit of recordEdit(setup, undefined)) edits.set(edit.path, edit);
    for (const change of setup.changes) {
      const { path, about } = change;
      const edit = (text: string | undefined): string | undefined => change.remove(text, theirs);
      edits.set(`${path} ${about}`, { ...change, edit });
      const staying = withText(path, (text) => stayingIn(change, edit(text)));
      for (const what of staying) left.add(`Left ${what}, because setup did not add it.`);
    }
  }
  return { edits: planEdits([...edits.values()]), left: [...left] };
}

/** Names the entries that a removal leaves and that look like setup's. `rest` is the file's text after the removal. */
function stayingIn(change: FileChange, rest: string | undefined): string[] {
  if (change.isOwn) return rest ? [change.path] : [];
  return Object.keys(change.lookalikes?.(rest) ?? {}).map((name) => `${name} in ${change.path}`);
}

/** Returns the person's own entries. Before a setup, every lookalike is theirs. Later, only its record can tell. */
function theirsIn(setup: Setup): Theirs {
  const { changes } = setup;
  const has = (test: (change: FileChange, text: string) => boolean): boolean =>
    changes.some((change) => withText(change.path, (text = "") => test(change, text)));
  // Agents can share a folder of skills, and the person can name the shim by hand, so neither shows a setup by itself.
  const isSetUp =
    has((_, text) => namesHook(text, setup.agent)) ||
    (has(({ about }, text) => about === SKILL && isSetupsSkill(text)) &&
      has(({ isOwn }, text) => !isOwn && namesShim(text)));
  if (!isSetUp)
    return Object.assign({}, ...changes.map(({ path, lookalikes }) => withText(path, (text) => lookalikes?.(text))));
  return Object.assign(
    {},
    ...recordPaths(setup).map((path) => withText(path, (text = "{}") => v.parse(StoredTheirs, text))),
  );
}

/** The record is kept beside the skill, where it outlasts ovvi's cache and moves with the agent's settings. */
function recordPaths({ agent, changes }: Setup): string[] {
  return changes.flatMap(({ about, path }) => (about === SKILL ? `${dirname(path)}/${agent}-before-setup.json` : []));
}

function recordEdit(setup: Setup, text: string | undefined): SettingsEdit[] {
  return recordPaths(setup).map((path) => ({ path, about: ABOUT_RECORD, isOwn: true, edit: () => text }));
}
