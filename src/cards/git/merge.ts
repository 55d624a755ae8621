import { ABSENT, type FileVersion, type TreeChange, type TreeEntry, type Trees } from "./trees.ts";

/** `merge-file` obeys no attribute, and so runs no merge driver. For each line, this prints a status and a hash. */
const MERGE_FILES = `cd "$scratch"
while read -r old ours theirs; do
  if [ "$old" = none ]; then : >old; else git cat-file blob "$old" >old; fi
  git cat-file blob "$ours" >ours
  git cat-file blob "$theirs" >theirs
  status=0
  git merge-file -q -L "$OURS" -L old -L "$THEIRS" $SETTLE ours old theirs 2>/dev/null || status=$?
  echo "$status $(git hash-object -w --no-filters ours)"
done`;

interface Sides {
  old: string;
  ours: string;
  theirs: string;
  /** With these names for the two sides, a conflict keeps both, between marks. Otherwise it keeps ours. */
  marks?: [ours: string, theirs: string];
}

/** One file that both sides have changed. */
interface Overlap {
  ours: TreeChange;
  theirs: TreeChange;
  old: FileVersion;
}

/** Merges three ways, and follows renames. Where a file's lines cannot be merged at all, it stays as ours has it. */
export async function mergeTrees(trees: Trees, sides: Sides): Promise<{ tree: string; conflicts: string[] }> {
  const { old, marks } = sides;
  const changesTo = (side: string): Promise<TreeChange[]> => trees.changes(old, side, { renames: true });
  const [ourChanges, theirChanges] = await Promise.all([changesTo(sides.ours), changesTo(sides.theirs)]);
  const bySource = new Map(ourChanges.map((change) => [change.from, change]));
  const byTarget = new Map(ourChanges.map((change) => [change.path, change]));
  const [entries, overlaps, conflicts]: [TreeEntry[], Overlap[], string[]] = [[], [], []];

  for (const theirs of theirChanges) {
    const ofSameFile = bySource.get(theirs.from);
    const ours = ofSameFile ?? byTarget.get(theirs.path);
    if (!ours) entries.push(...moved(theirs.from, theirs));
    else if (isRegular(ours) && isRegular(theirs))
      overlaps.push({ ours, theirs, old: ofSameFile ? theirs.old : ABSENT });
    else if (ours.id !== theirs.id || ours.mode !== theirs.mode) conflicts.push(ours.path);
  }

  const input = overlaps.map(
    ({ old, ours, theirs }) => `${isRegular(old) ? old.id : "none"} ${ours.id} ${theirs.id}\n`,
  );
  const env = { OURS: marks?.[0] ?? "ours", THEIRS: marks?.[1] ?? "theirs", SETTLE: marks ? "" : "--ours" };
  const results = overlaps.length > 0 ? (await trees.run(MERGE_FILES, input.join(""), env)).split("\n") : [];
  for (const [at, { ours, theirs, old }] of overlaps.entries()) {
    const [status, merged = ours.id] = results[at]?.split(" ") ?? [];
    // `merge-file` refuses a binary file, even if only one side has changed its bytes.
    const plain = ours.id === old.id || ours.id === theirs.id ? theirs.id : theirs.id === old.id ? ours.id : undefined;
    const path = ours.path === ours.from ? theirs.path : ours.path;
    if (status !== "0" && !plain) conflicts.push(path);
    entries.push(
      ...moved(ours.path, { path, mode: ours.mode === old.mode ? theirs.mode : ours.mode, id: plain ?? merged }),
    );
  }
  return { tree: await trees.edited(sides.ours, entries), conflicts };
}

function moved(from: string, entry: TreeEntry): TreeEntry[] {
  return from === entry.path ? [entry] : [{ ...ABSENT, path: from }, entry];
}

function isRegular(version: FileVersion): boolean {
  return version.mode.startsWith("100");
}
