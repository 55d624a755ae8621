import { existsSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import * as v from "valibot";
import { type FileChange, isSetupsSkill, SKILL, type Theirs } from "./change.ts";
import { type SettingsEdit, withText } from "./edit.ts";
import { namesHook, namesShim } from "./portable.ts";
import { Shape, shapeOf } from "./shape.ts";

const ABOUT_RECORD = "the note of what you had before";
/** The paths are relative to the record, which names no home. */
const Stored = v.pipe(
  v.string(),
  v.parseJson(),
  v.looseObject({ missing: v.optional(v.array(v.string()), []), shapes: v.optional(v.record(v.string(), Shape), {}) }),
);

export interface Setup {
  agent: string;
  changes: readonly FileChange[];
}

/** What a removal needs to know of the time before the setup. */
export interface BeforeSetup {
  theirs: Theirs;
  /** The settings files and the folders that the person did not have. */
  missing: string[];
  /** By the absolute path of each file that has one. */
  shapes: Map<string, Shape>;
}

/** Before a setup, every lookalike is the person's own. Later, only its record can tell. */
export function readBefore(setup: Setup): BeforeSetup {
  const records = recordPaths(setup).map((path) => {
    const { missing, shapes, ...theirs } = withText(path, (text = "{}") => v.parse(Stored, text));
    const at = (name: string): string => resolve(dirname(path), name);
    return {
      theirs,
      missing: missing.map(at),
      shapes: Object.entries(shapes).map(([name, shape]) => [at(name), shape] as const),
    };
  });
  const entries = isSetUp(setup)
    ? records.map(({ theirs }) => theirs)
    : setup.changes.map(({ path, lookalikes }) => withText(path, (text) => lookalikes?.(text)));
  return {
    theirs: Object.assign({}, ...entries),
    missing: records.flatMap(({ missing }) => missing),
    shapes: new Map(records.flatMap(({ shapes }) => shapes)),
  };
}

/** Writes the record, with all that is missing now added to it. */
export function recordEdits(setup: Setup, { theirs, missing, shapes }: BeforeSetup): SettingsEdit[] {
  const now = setup.changes.flatMap(({ path, isOwn }) => missingUpFrom(isOwn ? dirname(path) : path));
  const paths = [...new Set([...missing, ...now])];
  const files = Map.groupBy(
    setup.changes.filter(({ isOwn }) => !isOwn),
    ({ path }) => resolve(path),
  );
  const shaped = [...files].flatMap(([file, changes]) => {
    const shape = shapeOf(file, changes, theirs, shapes.get(file));
    return shape ? { file, shape } : [];
  });
  return recordPaths(setup).map((path) => {
    const names = paths.map((one) => relative(dirname(path), one)).filter(Boolean);
    const record = {
      ...theirs,
      ...(names.length > 0 && { missing: names }),
      ...(shaped.length > 0 && {
        shapes: Object.fromEntries(shaped.map(({ file, shape }) => [relative(dirname(path), file), shape])),
      }),
    };
    return editOf(path, Object.keys(record).length > 0 ? `${JSON.stringify(record, null, 2)}\n` : undefined);
  });
}

export function recordRemovals(setup: Setup): SettingsEdit[] {
  return recordPaths(setup).map((path) => editOf(path, undefined));
}

function isSetUp({ agent, changes }: Setup): boolean {
  const has = (test: (change: FileChange, text: string) => boolean): boolean =>
    changes.some((change) => withText(change.path, (text = "") => test(change, text)));
  // Agents can share a folder of skills, and the person can name the shim by hand, so neither shows a setup by itself.
  return (
    has((_, text) => namesHook(text, agent)) ||
    (has(({ about }, text) => about === SKILL && isSetupsSkill(text)) &&
      has(({ isOwn }, text) => !isOwn && namesShim(text)))
  );
}

function missingUpFrom(path: string): string[] {
  return existsSync(path) ? [] : [path, ...missingUpFrom(dirname(path))];
}

/** The record is kept beside the skill, where it outlasts ovvi's cache and moves with the agent's settings. */
function recordPaths({ agent, changes }: Setup): string[] {
  return changes.flatMap(({ about, path }) => (about === SKILL ? `${dirname(path)}/${agent}-before-setup.json` : []));
}

function editOf(path: string, text: string | undefined): SettingsEdit {
  return { path, about: ABOUT_RECORD, isOwn: true, edit: () => text };
}
