import type { FileDiff } from "../file.ts";

type Named = Pick<FileDiff, "path" | "from" | "status" | "lines">;

/** Maps each moved file's old path to its new path. A file may be renamed again since `earlier`, or renamed back. */
export function movedPaths(files: readonly Named[], earlier: readonly Named[]): Map<string, string> {
  const now = new Map(files.map(({ path, from }) => [from ?? path, path]));
  const moves = new Map(now);
  for (const { path, from } of earlier) if (from) moves.set(path, now.get(from) ?? path);
  const gone = addedOnlyIn(earlier, files);
  const came = new Map(gone.length > 0 ? addedOnlyIn(files, earlier).map((file) => [diffText(file), file.path]) : []);
  // Git reports a new file that was renamed as just another new file, so such files are matched by their text.
  for (const file of gone) moves.set(file.path, came.get(diffText(file)) ?? file.path);
  for (const { path } of files) moves.delete(path);
  return new Map([...moves].filter(([from, to]) => from !== to));
}

function addedOnlyIn(files: readonly Named[], others: readonly Named[]): Named[] {
  const paths = new Set(others.map(({ path }) => path));
  return files.filter(({ status, path }) => status === "added" && !paths.has(path));
}

function diffText({ lines }: Named): string {
  return lines.map(({ text }) => text).join("\n");
}
