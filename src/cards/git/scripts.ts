import { FIND_BRANCH } from "./refs.ts";
import type { Sides } from "./sides.ts";
import { PRINT_STATUS } from "./status.ts";

/** A script prints only this if HEAD or the base has moved since the sides were found. */
export const MOVED = "moved";
export const COMMIT_FIELDS = ["%H", "%P", "%an", "%at", "%B"];

const CHECK_SIDES = `${FIND_BRANCH}case $branch in refs/heads/*) ;; *) branch=refs/heads/ ;; esac
base=
[ -z "$OVVI_BASE" ] || base=$(git rev-parse -q --verify "$OVVI_BASE") || :
[ "$head $branch $base" = "$OVVI_SIDES" ] || { printf ${MOVED}; exit; }
`;

const FIND_OLD = `old=\${OVVI_OLD:-$(git hash-object -t tree /dev/null)}\n`;

/** An index entry with no times never matches its file, so git reads the file and the entry can have any hash. */
const ADD_UNTRACKED = `sed -n 's/^?? //p' "$scratch/status" >"$scratch/untracked"
[ ! -s "$scratch/untracked" ] ||
  sed -E -e '/\\/"?$/d' -e "s/^/100644 $old\t/" "$scratch/untracked" | git "$@" update-index --index-info
`;

/** This makes every file count as binary, so that its diff is only a header. */
const WITHOUT_LINES = `rm "$scratch/info"
mkdir "$scratch/info"
{ cat "$common/info/attributes" 2>/dev/null || :; printf '\\n* -diff\\n'; } >"$scratch/info/attributes"
`;

/** Cuts each changed line of a patch down to its sign, and drops the context and the `---` and `+++` lines. */
const SIGNS = `sed -e '/^ /d' -e '/^diff --git /,/^@@ /{' -e '/^[-+]/d' -e '}' -e 's/^+..*/+/' -e 's/^-..*/-/' -e 's/^@@ .*/@@ /'`;

const PRINT_COMMIT = `git log -1 --format=format:${COMMIT_FIELDS.join("%x00")}%x00 "$OVVI_END^{commit}" --\n`;

export interface DiffForm {
  /** A file larger than this, in MiB, is listed without its lines. With 0, every file is. */
  largest: number;
  ignoreSpace?: boolean;
  /** The script reads the paths that it should show from standard input. */
  limited?: boolean;
  withCommit?: boolean;
  /** Only a diff that ends in the work tree can be cut down to its signs. */
  onlySigns?: boolean;
}

/** Returns the `isolatedGit` script for a diff. It prints the status or the commit's fields, and then the patch. */
export function scriptFor(
  { old = "", end, tip, branch = "", base, since }: Sides,
  { largest, ignoreSpace, limited, withCommit, onlySigns }: DiffForm,
): { script: string; before?: string; objects?: string; env: Record<string, string> } {
  const git = `${limited ? "xargs -0 " : ""}git --literal-pathspecs "$@" -c core.quotePath=false -c core.bigFileThreshold=${largest || 1}m`;
  // Dirty submodules are ignored, because git would check each one under the submodule's own config.
  const form = `-p -M -l1000 --full-index --no-ext-diff --no-textconv --ignore-submodules=dirty${ignoreSpace ? " -w" : ""}`;
  const lines = largest ? "" : WITHOUT_LINES;
  const objects = since?.objects;
  if (end) {
    const diff = `${git} diff-tree -r ${form} "$old" "$OVVI_END" --`;
    return {
      script: FIND_OLD + (withCommit ? PRINT_COMMIT : "") + lines + diff,
      objects,
      env: { OVVI_OLD: old, OVVI_END: end },
    };
  }
  const diff = `${git} diff-index ${form} "$old" --`;
  return {
    before: CHECK_SIDES,
    script: `${FIND_OLD}${PRINT_STATUS}${ADD_UNTRACKED}${lines}${onlySigns ? signsOf(diff) : diff}`,
    objects,
    env: { OVVI_OLD: old, OVVI_BASE: base?.ref ?? "", OVVI_SIDES: `${tip} refs/heads/${branch} ${base?.tip ?? ""}` },
  };
}

/** A pipe would hide git's failure, so a file records that. */
function signsOf(diff: string): string {
  return `{ ${diff} || : >"$scratch/failed"; } | ${SIGNS}\n[ ! -e "$scratch/failed" ]`;
}
