import { scopePath } from "../../comments/scope.ts";

/** Returns a commented file's path, as short as it can be within its review. */
export function nameIn(scope: string, path: string): string {
  const folder = scopePath(scope).replace(/[^/]*$/, "");
  return folder && path.startsWith(folder) ? path.slice(folder.length) : path;
}

/** Names a round for a menu, such as "round 2, 3 Jan, 14:05". */
export function roundName(number: number, time: number): string {
  const when = new Date(time).toLocaleString(undefined, {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
  return `round ${number}, ${when}`;
}
