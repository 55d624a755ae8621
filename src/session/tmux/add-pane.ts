import type { NewPane, Pane, Placement } from "../session.ts";
import { escapeFormat, type Run } from "./script.ts";

/** Makes a pane that takes no focus, and returns its id. */
export async function addPane(run: Run, { argv = [] }: NewPane, near: Pane, { way, cwd }: Placement): Promise<string> {
  // A new window takes the first free number, because inserting it would renumber the person's own windows.
  const where =
    way === "tab"
      ? ["new-window", "-t", `${near.space}:`]
      : ["split-window", way === "down" ? "-v" : "-h", "-t", near.id];
  return (await run([...where, "-dP", "-F", "#{pane_id}", "-c", escapeFormat(cwd), ...argv])).trim();
}
