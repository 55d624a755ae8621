import { procStat } from "../../client/processes.ts";

const MAX_DEPTH = 64;

export interface Ancestor {
  pid: number;
  /** Whether the process has a controlling terminal. */
  inTerminal: boolean;
}

type Table = (pid: number) => { parent: number; inTerminal: boolean } | undefined;

/** Returns a process and its ancestors, nearest first. The list is empty if the process has ended. */
export async function lineage(pid: number): Promise<Ancestor[]> {
  const statusOf: Table = process.platform === "linux" ? procStat : await tableFromPs();
  const found: Ancestor[] = [];
  for (let [at, status] = [pid, statusOf(pid)]; status && at > 1 && found.length < MAX_DEPTH; status = statusOf(at)) {
    found.push({ pid: at, inTerminal: status.inTerminal });
    at = status.parent;
  }
  return found;
}

/** `ps` prints question marks for a process with no terminal. */
export async function tableFromPs(): Promise<Table> {
  const listing = await new Response(
    Bun.spawn(["/bin/ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "tty="]).stdout,
  ).text();
  const rows = listing.split("\n").map((line) => line.trim().split(/\s+/));
  const table = new Map(
    rows.map(([pid, parent, tty = "?"]) => [Number(pid), { parent: Number(parent), inTerminal: !tty.startsWith("?") }]),
  );
  return (pid) => table.get(pid);
}
