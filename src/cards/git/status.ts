import type { MachineApi } from "../../machine/contract.ts";
import { messageOf } from "../../protocol/errors.ts";
import { isolatedGit } from "./isolated-git.ts";
import { unquote } from "./names.ts";

export const MAX_SUBMODULES = 64;
/** ovvi's own status codes, beside git's, for a filtered file that was touched and for a submodule. */
const [FILTERED, SUBMODULE] = ["ff", "ss"];
const WITH_FILTER = "-- . ':(exclude,attr:!filter)' ':(exclude,attr:-filter)'";

/**
 * git reads each file that is as new as the index, as all are after a checkout, and without its filter the file would
 * seem rewritten. So a filtered file no newer than the index counts as unchanged if its size and times fit its entry.
 * The times are compared by `find`, because the `-nt` of macOS's shell sees only whole seconds.
 */
const TRUST_FILTERED = `cp "$scratch/index" "$scratch/trusting"
touch -t 203801010000 "$scratch/trusting"
git "$@" ls-files -z -v ${WITH_FILTER} |
  xargs -0 sh -c 'for entry; do case $entry in "H "*) printf "./%s\\0" "\${entry#H }" ;; esac; done' sh |
  xargs -0 sh -c '[ $# = 0 ] || find "$@" -prune ! -newer "$0" -print0 2>/dev/null' "$own/index" |
  git "$@" update-index -z --assume-unchanged --stdin
GIT_INDEX_FILE="$scratch/trusting" git "$@" diff-files -0 -z --name-only --diff-filter=u --ignore-submodules |
  git "$@" update-index -z --no-assume-unchanged --stdin
git "$@" ls-files --modified ${WITH_FILTER} | sed 's/^/${FILTERED} /'`;

/** Prints a line for each path, then an empty line. It skips dirty submodules, whose config git would obey. */
export const PRINT_STATUS = `set -- "$@" -c core.quotePath=false
[ -z "$head" ] || echo "$head" >"$scratch/HEAD"
if [ -n "$filters" ] && [ -f "$scratch/index" ]; then
${TRUST_FILTERED}
fi
git "$@" status --porcelain -uall --no-renames --ignore-submodules=dirty >"$scratch/status"
cat "$scratch/status"
git "$@" ls-files --stage | sed -n 's/^160000 [0-9a-f]* 0./${SUBMODULE} /p'
echo
`;

export interface StatusEntry {
  /** The name as git prints it. */
  printed: string;
  /** The codes of `git status --porcelain`. A path that is both deleted from the index and untracked has two. */
  codes: string[];
  /** A remark for the person on what the codes do not show. */
  note?: string;
}

export interface GitStatus {
  /** The entries by path, with each path in Latin-1. */
  entries: Map<string, StatusEntry>;
  /** Whether some submodules were not looked into. */
  partial: boolean;
}

/** Parses what `PRINT_STATUS` printed in `root`, and checks each submodule with `isolatedGit`. */
export async function readGitStatus(
  machine: MachineApi,
  root: string,
  lines: string,
  signal?: AbortSignal,
  room = { submodules: MAX_SUBMODULES },
): Promise<GitStatus> {
  const entries = new Map<string, StatusEntry>();
  const [filtered, submodules] = [new Set<string>(), new Set<string>()];
  for (const line of lines.split("\n").slice(0, -1).filter(Boolean)) {
    const [code, printed] = [line.slice(0, 2), line.slice(3)];
    const path = unquote(printed);
    if (code === FILTERED) filtered.add(path);
    else if (code === SUBMODULE) submodules.add(printed);
    else {
      const unsure = filtered.has(path) && code[1] === "M";
      const note = unsure ? "its filter is not run here, so git may find less changed, or nothing" : undefined;
      entries.set(path, { printed, codes: [...(entries.get(path)?.codes ?? []), code], note });
    }
  }

  async function noteOnSubmodule(folder: string): Promise<string | undefined> {
    if (!(await machine.files.stat({ path: `${folder}.git` })) || --room.submodules < 0) return undefined;
    const { stdout } = await isolatedGit(machine, folder, PRINT_STATUS, { signal });
    const inner = await readGitStatus(machine, folder, stdout.toString("latin1"), signal, room);
    return inner.entries.size > 0 ? "a submodule with uncommitted changes of its own" : undefined;
  }
  for (const printed of submodules) {
    const path = unquote(printed);
    const codes = entries.get(path)?.codes ?? [" M"];
    if (codes.some((code) => /[DT]/.test(code))) continue;
    const note = await noteOnSubmodule(`${root}${Buffer.from(path, "latin1")}/`).catch(messageOf);
    if (note) entries.set(path, { printed, codes, note });
  }
  return { entries, partial: room.submodules < 0 };
}
