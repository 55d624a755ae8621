import { dirname } from "node:path";
import * as v from "valibot";
import { type FileChange, isSetupsSkill, RULE, SKILL, type Theirs } from "./change.ts";
import { type PlannedEdit, planEdits, type SettingsEdit, withText } from "./edit.ts";
import { namesHook, namesShim, SHIM } from "./portable.ts";

const ABOUT_RECORD = "the list of your own entries";
/** Marks a rule that either the person or an earlier release added. */
const UNSURE = "unsure";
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
      for (const line of withText(path, (text) => leftLines(change, edit(text), theirs))) left.add(line);
    }
  }
  return { edits: planEdits([...edits.values()]), left: [...left] };
}

/** Names the entries that a removal leaves and that look like setup's. `rest` is the file's text after the removal. */
function leftLines(change: FileChange, rest: string | undefined, theirs: Theirs): string[] {
  const line = (what: string, isUnsure = false): string =>
    `Left ${what}, because ${isUnsure ? "it may be yours; a setup before 0.3.0 kept no note" : "setup did not add it"}.`;
  if (change.isOwn) return rest ? [line(change.path)] : [];
  const names = Object.keys(change.lookalikes?.(rest) ?? {});
  return names.map((name) => line(`${name} in ${change.path}`, theirs[name] === UNSURE));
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
  const found = (): Theirs =>
    Object.assign({}, ...changes.map(({ path, lookalikes }) => withText(path, (text) => lookalikes?.(text))));
  if (!isSetUp) return found();
  // A release that kept no record also named the shim by its whole path.
  const keptRecord = has(({ isOwn }, text) => !isOwn && text.includes(`exec ${SHIM}`));
  const unsure = Object.entries(keptRecord ? {} : found()).filter(([, value]) => value === RULE);
  return Object.assign(
    Object.fromEntries(unsure.map(([name]) => [name, UNSURE])),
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
