import type { MachineApi } from "../../machine/contract.ts";
import { OvviError } from "../../protocol/errors.ts";
import { isolatedGit } from "./isolated-git.ts";

const MAX_OUTPUT = 32 * 2 ** 20;
const RAW_CHANGE = /:(\d+) (\d+) (\w+) (\w+) (?:R\d*\0([^\0]*)|\w+)\0([^\0]*)\0/g;
export const ABSENT: FileVersion = { mode: "000000", id: "" };

export interface FileVersion {
  mode: string;
  /** The hash of the file's contents. */
  id: string;
}

/** A file of a tree, or its removal. A name need not be UTF-8, so `path` is in Latin-1, a character a byte. */
export interface TreeEntry extends FileVersion {
  path: string;
}

export interface TreeChange extends TreeEntry {
  /** The path before the change, which differs from `path` if the file was renamed. */
  from: string;
  old: FileVersion;
}

export function isAbsent({ mode }: FileVersion): boolean {
  return mode === ABSENT.mode;
}

/** Reads a repository's trees, and makes new ones. What it makes goes to the folder `objects`, outside the repository. */
export class Trees {
  constructor(
    readonly machine: MachineApi,
    readonly root: string,
    readonly objects: string,
  ) {}

  /** Runs an `isolatedGit` script. Its input and its output are in Latin-1. */
  async run(script: string, input = "", env: Record<string, string> = {}): Promise<string> {
    const { machine, root, objects } = this;
    const options = { objects, onlyObjects: true, env, stdin: Buffer.from(input, "latin1"), limit: MAX_OUTPUT };
    const { stdout, truncated } = await isolatedGit(machine, root, script, options);
    if (truncated) throw new OvviError("failed", "too much has changed to compare");
    return stdout.toString("latin1");
  }

  /** Makes git look in another folder of objects too, from now on. `folder` is relative to this one. */
  async borrow(folder: string): Promise<void> {
    await this.run('cd "$GIT_OBJECT_DIRECTORY"; mkdir -p info; echo "$FOLDER" >info/alternates', "", {
      FOLDER: folder,
    });
  }

  async changes(old: string, now: string, { renames = false } = {}): Promise<TreeChange[]> {
    if (old === now) return [];
    const raw = await this.run(`git diff-tree -r -z ${renames ? "-M -l1000" : ""} "$OLD" "$NOW"`, "", {
      OLD: old,
      NOW: now,
    });
    return Array.from(
      raw.matchAll(RAW_CHANGE),
      ([, oldMode = "", mode = "", oldId = "", id = "", from, path = ""]) => ({
        path,
        from: from ?? path,
        mode,
        id,
        old: { mode: oldMode, id: oldId },
      }),
    );
  }

  /** Returns the numbers of added and removed lines in each changed file, as text. With `-w`, spacing is ignored. */
  async counts(old: string, now: string, option: "" | "-w" = ""): Promise<Map<string, string>> {
    const raw = await this.run(`git diff-tree -r -z -M -l1000 --numstat ${option} "$OLD" "$NOW"`, "", {
      OLD: old,
      NOW: now,
    });
    const files = raw.matchAll(/([\d-]+\t[\d-]+)\t(?:\0[^\0]*\0)?([^\0]*)\0/g);
    return new Map(Array.from(files, ([, counts = "", path = ""]) => [path, counts]));
  }

  /** Returns the tree with those entries set or removed. */
  async edited(tree: string, entries: readonly TreeEntry[]): Promise<string> {
    if (entries.length === 0) return tree;
    // A removal comes first, because another file may take the name.
    const lines = entries
      .toSorted((a, b) => Number(isAbsent(b)) - Number(isAbsent(a)))
      .map((entry) => `${entry.mode} ${isAbsent(entry) ? tree : entry.id}\t${entry.path}\0`);
    const script = `git read-tree "$TREE"
git update-index -z --index-info
git write-tree --missing-ok`;
    return (await this.run(script, lines.join(""), { TREE: tree })).trim();
  }

  /** Returns `tree` with the chosen files as they are in `source`. */
  async withFilesOf(tree: string, source: string, isChosen: (path: string) => boolean): Promise<string> {
    const changes = await this.changes(tree, source);
    return this.edited(
      tree,
      changes.filter(({ path }) => isChosen(path)),
    );
  }

  /** Returns those files of the tree, by their paths. */
  async filesIn(tree: string, paths: readonly string[]): Promise<Map<string, FileVersion>> {
    if (paths.length === 0) return new Map();
    const script = 'xargs -0 git --literal-pathspecs ls-tree -z "$TREE" --';
    const listed = (await this.run(script, paths.join("\0"), { TREE: tree })).matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g);
    return new Map(Array.from(listed, ([, mode = "", id = "", path = ""]) => [path, { mode, id }]));
  }

  /** Returns those of the hashes for which there is no object. */
  async missing(ids: readonly string[]): Promise<Set<string>> {
    if (ids.length === 0) return new Set();
    const lines = await this.run("git cat-file --batch-check | sed -n 's/ missing$//p'", `${ids.join("\n")}\n`);
    return new Set(lines.split("\n"));
  }
}
