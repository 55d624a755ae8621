import type { Machine } from "../machine/machine.ts";
import { runOn } from "../machine/run.ts";
import { OvviError } from "../protocol/errors.ts";
import { launchesFolder } from "../protocol/paths.ts";
import { brief, endsUnwrapped, printable, shellWord } from "../protocol/text.ts";
import type { Foreground } from "../session/controls.ts";

const RUN_MS = 10_000;
const FOLDER = launchesFolder("$HOME");
const FAILED = "ovvi: the setup command failed. Enter starts the agent anyway, and Ctrl+C gives up.";

export interface LaunchScript {
  folder: string;
  argv: readonly string[];
  env?: Record<string, string>;
  /** The person's own command, which runs first in `folder`, with the project's main checkout in `OVVI_PROJECT`. */
  setup?: { command: string; folder: string; project: string };
}

/**
 * Writes the script that starts an agent, and returns the line to type at the person's shell, with the machine's time.
 * The agent so gets their profile, while no shell of theirs ever reads the prompt.
 */
export async function writeLaunchScript(
  machine: Machine,
  id: string,
  name: string,
  script: LaunchScript,
): Promise<{ line: string; time: number }> {
  const write = `umask 077; mkdir -p "${FOLDER}" && rm -f "${FOLDER}/$0" && cat >"${FOLDER}/$0" || { rm -f "${FOLDER}/$0"; exit 1; }; date +%s`;
  const run = { argv: ["/bin/sh", "-c", write, id], stdin: Buffer.from(scriptText(script)), limit: 64 * 1024 };
  const { code, stdout, stderr } = await runOn(machine, run, AbortSignal.timeout(RUN_MS));
  if (code !== 0)
    throw new OvviError("failed", `cannot write on ${machine.name}: ${brief(stderr, 300) || "it gave no answer"}`);
  // A profile that asks for one key gets the space, and its default. The name lets the pane count as the agent's.
  return { line: ` /bin/sh ${launchesFolder("~")}/${id} ${name}`, time: Number(stdout.toString()) * 1000 };
}

/** Whoever removes the script has it, so it runs at most once, and never after `WITHDRAW` has succeeded. */
function scriptText({ folder, argv, env = {}, setup }: LaunchScript): string {
  const first = setup && [
    `printf '%s\\n' ${shellWord(`$ ${printable(setup.command)}`)}`,
    `(cd ${shellWord(setup.folder)} && OVVI_PROJECT=${shellWord(setup.project)} exec /bin/sh -c ${shellWord(setup.command)}) ||`,
    `  { printf '\\n%s\\n' ${shellWord(FAILED)}; read -r _ || exit; }`,
  ];
  return [
    `printf '%s\\n' $$ $PPID >"$0.started"`,
    'rm "$0" || exit',
    ...(first ?? []),
    `cd ${shellWord(folder)} || exit`,
    ...Object.entries(env).map(([name, value]) => `export ${name}=${shellWord(value)}`),
    `exec ${argv.map(shellWord).join(" ")}\n`,
  ].join("\n");
}

/** This shell code keeps the launch `$id` from running, and fails if it is too late for that. */
export const WITHDRAW = `{ rm -f "${FOLDER}/$id"; [ ! -e "${FOLDER}/$id.started" ]; }`;

/** Returns false if a pane has run that launch already. Otherwise no pane can run it from now on. */
export async function withdrawLaunch(machine: Machine, id: string): Promise<boolean> {
  return succeeds(machine, `id=$0; ${WITHDRAW}`, id);
}

/** Whether the process is an agent that ovvi launched, or the shell that ran it, and so is in a pane that ovvi made. */
export function wasLaunched(machine: Machine, pid: number): Promise<boolean> {
  return succeeds(machine, `cat "${FOLDER}"/*.started | grep -qx "$0"`, String(pid));
}

async function succeeds(machine: Machine, script: string, word: string): Promise<boolean> {
  const { code } = await runOn(
    machine,
    { argv: ["/bin/sh", "-c", script, word], limit: 4096 },
    AbortSignal.timeout(RUN_MS),
  );
  if (code === null) throw new OvviError("failed", `${machine.name} gave no answer`);
  return code === 0;
}

export function runsLaunchScript({ processes }: Foreground): boolean {
  return processes.some(
    ({ argv }) => argv[0] === "/bin/sh" && argv.some((word) => word.includes(`${launchesFolder("")}/`)),
  );
}

export function saysSetupFailed(screen: string): boolean {
  return endsUnwrapped(screen, FAILED);
}
