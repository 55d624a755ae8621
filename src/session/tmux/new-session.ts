import type { Machine } from "../../machine/machine.ts";
import { agentVariables } from "../../protocol/agents.ts";
import { OvviError } from "../../protocol/errors.ts";
import { escapeFormat } from "./script.ts";
import { runTmux } from "./server.ts";

/** ovvi never resizes a pane, and tmux's own 80 by 24 is too small for an agent. */
const SIZE = ["-x", "120", "-y", "40"];
/** A new server hands its environment to every pane, which must not pass for the place where the listener was started. */
const DROPPED = ["TMUX", "TMUX_PANE", "HERDR_ENV", "HERDR_PANE_ID", "HERDR_SESSION", "HERDR_SOCKET_PATH"];

/** Adds a session to the default server, which it starts if need be. Returns undefined if tmux is not installed. */
export async function newSession(
  machine: Machine,
  name: string,
  cwd: string,
): Promise<{ socket: string; pid: string; pane: string } | undefined> {
  const program = await machine.process.which({ program: "tmux" });
  if (!program) return undefined;
  const clean = ["env", ...[...DROPPED, ...agentVariables()].flatMap((variable) => ["-u", variable])];
  // On a command line, tmux takes a final `;` for the end of the command.
  const folder = escapeFormat(cwd).replace(/;$/, "\\;");
  // `-E` keeps the server's own SSH agent and display, which the listener may lack.
  const command = ["new-session", "-dEP", "-F", "#{pane_id} #{pid} #{socket_path}", "-s", name, "-c", folder, ...SIZE];
  const printed = await runTmux(machine, [...clean, program, "-u", ...command]);
  const [, pane, pid, socket] = /^(%\d+) (\d+) (\/.*)$/m.exec(printed) ?? [];
  if (!pane || !pid || !socket) throw new OvviError("failed", `tmux did not start on ${machine.name}`);
  return { socket, pid, pane };
}
