import { ChangeSet } from "@codemirror/state";
import { type ChangeObject, diffLines, diffWordsWithSpace } from "diff";
import { sharedEnds } from "../../../text/shared-ends.ts";

/** Beyond these limits, two texts have too little in common for a diff to be worth its time. */
const MAX_CHANGED_LINES = 1000;
const [MAX_CHANGED_WORDS, MAX_WORDED_LENGTH] = [200, 20_000];

interface Change {
  from: number;
  to: number;
  insert: string;
}

type Differ = (before: string, after: string, at: number) => Change[];

/** Returns changes that touch only what differs, so that the cursor and the view stay with their text. */
export function changesBetween(before: string, after: string): ChangeSet {
  const lines = diffLines(before, after, { maxEditLength: MAX_CHANGED_LINES });
  return ChangeSet.of(lines ? refinedChanges(lines, 0, byWords) : byLineNumber(before, after, 0), before.length, "\n");
}

function byWords(before: string, after: string, at: number): Change[] {
  const short = before.length + after.length <= MAX_WORDED_LENGTH;
  const words = short && diffWordsWithSpace(before, after, { maxEditLength: MAX_CHANGED_WORDS });
  return words ? refinedChanges(words, at, trimmedChange) : byLineNumber(before, after, at);
}

function byLineNumber(before: string, after: string, at: number): Change[] {
  const [old, fresh] = [before.split(/(?<=\n)/), after.split(/(?<=\n)/)];
  let from = at;
  const changes = old.flatMap((line, index) => {
    from += line.length;
    return trimmedChange(line, fresh[index] ?? "", from - line.length);
  });
  return [...changes, { from, to: from, insert: fresh.slice(old.length).join("") }];
}

function trimmedChange(before: string, after: string, at: number): Change[] {
  if (before === after) return [];
  const { head, tail } = sharedEnds(before, after);
  return [{ from: at + head, to: at + before.length - tail, insert: after.slice(head, after.length - tail) }];
}

/** Turns a diff's parts into changes, and passes each replaced stretch to `finer` for a closer diff. */
function refinedChanges(parts: readonly ChangeObject<string>[], start: number, finer: Differ): Change[] {
  const changes: Change[][] = [];
  let [at, before, after] = [start, "", ""];
  for (const { added, removed, value } of [...parts, { added: false, removed: false, value: "" }]) {
    if (added) after += value;
    else if (removed) before += value;
    else {
      changes.push((before && after ? finer : trimmedChange)(before, after, at));
      [at, before, after] = [at + before.length + value.length, "", ""];
    }
  }
  return changes.flat();
}
