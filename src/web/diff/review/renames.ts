import type { FileDiff } from "../file.ts";

type Named = Pick<FileDiff, "path" | "from" | "status" | "lines">;

/** Where each file has gone that is not at its path any more: renamed, renamed again since `earlier`, or named back. */
export function movesOf(files: readonly Named[], earlier: readonly Named[]): Map<string, string> {
  const now = new Map(files.map(({ path, from }) => [from ?? path, path]));
  const moves = new Map(now);
  for (const { path, from } of earlier) if (from) moves.set(path, now.get(from) ?? path);
  const gone = addedOnlyIn(earlier, files);
  const came = new Map(gone.length > 0 ? addedOnlyIn(files, earlier).map((file) => [diffText(file), file.path]) : []);
  // To git, a new file under another name is just another new file.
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
