// What draws a diff is large, so a permission fetches it only when it has an edit.
export { Hunks } from "../diff/hunks.tsx";
export { wholeLines } from "../diff/whole-lines.ts";
