import { basename } from "node:path";
import type { Machine } from "../../machine/machine.ts";
import { runOn } from "../../machine/run.ts";
import { isAgentName } from "../../protocol/agents.ts";
import type { Foreground } from "../controls.ts";
import type { Listed } from "./listing.ts";

const PS_MS = 5000;
/** tmux names the interpreter of an agent that is a script. */
const INTERPRETERS = ["node", "bun"];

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

/** The agent in a foreground, whether it is a program or an interpreter's script. */
export function agentIn({ processes }: Foreground): string | undefined {
  const programs = processes.map(({ argv: [program = "", script = ""] }) =>
    INTERPRETERS.includes(basename(program)) ? basename(script, ".js") : basename(program),
  );
  return programs.find(isAgentName);
}

/** The agent that each pane runs, by the pane's id. */
export async function findAgents(machine: Machine, listing: readonly Listed[]): Promise<Map<string, string>> {
  const scripts = listing.filter((pane) => INTERPRETERS.includes(pane.pane_current_command));
  const ttys = scripts.map((pane) => pane.pane_tty);
  // Without `ps`, such an agent is known by its hooks alone.
  const foregrounds = ttys.length > 0 ? await readForegrounds(machine, ttys).catch(() => []) : [];
  const agents = new Map<string, string>();
  for (const pane of listing) {
    const foreground = foregrounds[scripts.indexOf(pane)];
    const name = foreground ? agentIn(foreground) : pane.pane_current_command;
    if (name && isAgentName(name)) agents.set(pane.pane_id, name);
  }
  return agents;
}
