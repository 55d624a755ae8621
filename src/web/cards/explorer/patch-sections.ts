/** One file's hunks in a patch, with the text before them, such as a commit's message and the file's header. */
export interface PatchSection {
  before: string;
  path: string;
  hunks: string;
}

const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;

/** Splits a patch so that every line is in one section. A hunk whose line counts are wrong is left as text. */
export function patchSections(patch: string): PatchSection[] {
  const lines = patch.replace(/\n$/, "").split("\n");
  const sections: PatchSection[] = [];
  for (let at = 0; at < lines.length; ) {
    const start = at;
    while (at < lines.length && hunkEnd(lines, at) === undefined) at++;
    const before = lines.slice(start, at);
    const first = at;
    for (let end = hunkEnd(lines, at); end !== undefined; end = hunkEnd(lines, at)) at = end;
    const header = before.findLast((line) => /^(\+\+\+|---) (?!\/dev\/null)/.test(line)) ?? "";
    const path = header.slice(4).split("\t")[0] ?? "";
    sections.push({ before: before.join("\n"), path, hunks: lines.slice(first, at).join("\n") });
  }
  return sections;
}

function hunkEnd(lines: readonly string[], start: number): number | undefined {
  const [header, removed = "1", added = "1"] = HUNK.exec(lines[start] ?? "") ?? [];
  if (!header) return undefined;
  let [old, fresh, at] = [Number(removed), Number(added), start + 1];
  for (; old > 0 || fresh > 0 || lines[at]?.startsWith("\\"); at++) {
    const sign = lines[at] === "" ? " " : lines[at]?.charAt(0);
    if (sign === undefined || !" +-\\".includes(sign)) return undefined;
    if (sign === " " || sign === "-") old--;
    if (sign === " " || sign === "+") fresh--;
  }
  return old === 0 && fresh === 0 ? at : undefined;
}
