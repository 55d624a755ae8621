import type { Machine } from "../../machine/machine.ts";
import { runOn } from "../../machine/run.ts";
import { isAgentName } from "../../protocol/agents.ts";
import type { Foreground } from "../controls.ts";
import { agentIn, INTERPRETERS, programName } from "../program-name.ts";
import type { ListedPane } from "./listing.ts";

const PS_MS = 5000;
/**
 * On macOS, tmux names a process by the file that its link leads to. For Claude Code that is a version, and for
 * Homebrew's Codex it is a name with the processor in it.
 */
const LINK_TARGET = /^\d+\.\d+\.\d+|-(aarch64|x86_64)/;

/** What runs in the foreground of each of these terminals, such as `/dev/pts/3`. */
export async function readForegrounds(machine: Machine, ttys: readonly string[]): Promise<Foreground[]> {
  const names = ttys.map((tty) => tty.replace("/dev/", ""));
  const columns = ["tty", "pid", "pgid", "tpgid", "args"].flatMap((column) => ["-o", `${column}=`]);
  const launch = { argv: ["ps", "-ww", ...columns, "-t", names.join(",")], limit: 2 ** 20 };
  const { stdout } = await runOn(machine, launch, AbortSignal.timeout(PS_MS));
  const rows = stdout
    .toString()
    .split("\n")
    .map((line) => line.trim().split(/\s+/));
  return names.map((name) => {
    const own = rows.filter(([tty, , group, foreground]) => tty === name && group === foreground);
    const processes = own.map(([, pid, , , ...argv]) => ({ pid: Number(pid), argv }));
    return { group: own[0] && Number(own[0][2]), processes };
  });
}

/** The agent that each pane runs, by the pane's id. */
export async function findAgents(machine: Machine, listing: readonly ListedPane[]): Promise<Map<string, string>> {
  const unclear = listing.filter(
    ({ pane_current_command: name }) => INTERPRETERS.includes(programName(name)) || LINK_TARGET.test(name),
  );
  const ttys = unclear.map((pane) => pane.pane_tty);
  // Without `ps`, such an agent is known by its hooks alone.
  const foregrounds = ttys.length > 0 ? await readForegrounds(machine, ttys).catch(() => []) : [];
  const agents = new Map<string, string>();
  for (const pane of listing) {
    const foreground = foregrounds[unclear.indexOf(pane)];
    const name = foreground ? agentIn(foreground) : programName(pane.pane_current_command);
    if (name && isAgentName(name)) agents.set(pane.pane_id, name);
  }
  return agents;
}
