// The code that draws a diff is large, so a permission fetches it only when the permission has an edit.
export { Hunks } from "../diff/hunks.tsx";
export { wholeLines } from "../diff/whole-lines.ts";
