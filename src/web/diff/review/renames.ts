import type { FileDiff } from "../file.ts";

type Named = Pick<FileDiff, "path" | "from">;

/** Where each file has gone that is not at its path any more: renamed, renamed again since `earlier`, or named back. */
export function movesOf(files: readonly Named[], earlier: readonly Named[]): Map<string, string> {
  const now = new Map(files.map(({ path, from }) => [from ?? path, path]));
  const moves = new Map(now);
  for (const { path, from } of earlier) if (from) moves.set(path, now.get(from) ?? path);
  for (const { path } of files) moves.delete(path);
  return new Map([...moves].filter(([from, to]) => from !== to));
}
