import { findProgram } from "../machine/local/child.ts";
import { OvviError } from "../protocol/errors.ts";
import type { Environment } from "../protocol/paths.ts";
import { shorten } from "../protocol/text.ts";

/** This is shorter than a client's default timeout, so that the caller learns the cause. */
export const LAUNCH_DEADLINE_MS = 8000;
const START_MS = 1000;

/**
 * Runs a desktop program until it exits. The program is not tied to the listener, and its pipes may stay open: `xclip`,
 * `wl-copy` and `xdg-open` leave a child that holds them, and that child must outlive the listener.
 */
export async function runToExit(
  [program = "", ...args]: readonly string[],
  env: Environment,
  input?: Uint8Array,
): Promise<void> {
  const deadline = AbortSignal.timeout(LAUNCH_DEADLINE_MS);
  const child = Bun.spawn([findProgram(program, env), ...args], {
    stdin: input?.length ? input : "ignore",
    stdout: "ignore",
    stderr: "pipe",
    detached: true,
    signal: deadline,
    killSignal: "SIGKILL",
    cwd: "/",
    env,
  });
  const complaints = child.stderr.getReader();
  const firstComplaint = complaints.read();
  const code = await child.exited;
  const said = code === 0 ? undefined : await Promise.race([firstComplaint, Bun.sleep(100)]);
  void complaints.cancel();
  if (code === 0) return;
  const exit = child.signalCode ? `was ended by ${child.signalCode}` : `exited with ${code}`;
  const ending = deadline.aborted ? `did not finish within ${LAUNCH_DEADLINE_MS / 1000} s` : exit;
  const complaint = shorten(new TextDecoder().decode(said?.value).trim(), 300);
  throw new OvviError("failed", `${program} ${ending}${complaint ? `: ${complaint}` : ""}`);
}

/** Starts a program that may be the browser itself, and so may run for days. Only an early failure is reported. */
export async function startDetached([program = "", ...args]: readonly string[], env: Environment): Promise<void> {
  const child = Bun.spawn([findProgram(program, env), ...args], {
    stdio: ["ignore", "ignore", "ignore"],
    detached: true,
    cwd: "/",
    env,
  });
  const code = await Promise.race([child.exited, Bun.sleep(START_MS)]);
  if (code) throw new OvviError("failed", `${program} exited with ${code}`);
}
