import { lstatSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { stateFolder } from "../../config/folders.ts";
import { connectAnyListener } from "../../listener/control/socket.ts";
import { checkRemovable, removeOwn } from "../../machine/local/own-files.ts";
import { replaceFile } from "../../machine/local/replace.ts";
import { OvviError } from "../../protocol/errors.ts";
import type { Environment } from "../../protocol/paths.ts";
import { lockState } from "../../store/lock.ts";
import { holdsPassword } from "./shell-variables.ts";
import { STOP_SECONDS, type Supervisor } from "./supervisor.ts";

const POLL_MS = 50;

interface Started {
  pid: number;
  /** The pid of the listener that the service replaced. */
  replaced?: number;
}

/** Describes the listener that answers on this state folder, whatever its release. */
export async function runningListener(state: string): Promise<{ pid: number; version: string } | undefined> {
  const control = await connectAnyListener(state);
  const listener = await control?.listener.describe({}, AbortSignal.timeout(1000)).catch(() => undefined);
  control?.caller.close("done");
  return listener;
}

/** Says who wrote the service's file. ovvi writes a regular file that sets `OVVI_SERVICE`, and never a link. */
export function serviceOwner({ path }: Supervisor): "ovvi" | "person" | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats && (stats.isFile() && readFileSync(path).includes("OVVI_SERVICE") ? "ovvi" : "person");
}

export async function installService(supervisor: Supervisor, text: string, env: Environment): Promise<Started> {
  mkdirSync(dirname(supervisor.path), { recursive: true });
  replaceFile(supervisor.path, text, holdsPassword(env) ? 0o600 : 0o644);
  await supervisor.enable();
  return startService(supervisor, env);
}

/** Starts the service afresh, in place of any other listener, and waits until it answers. */
export async function startService(supervisor: Supervisor, env: Environment): Promise<Started> {
  const state = stateFolder(env);
  const own = await supervisor.pid();
  await supervisor.stop();
  const other = (await runningListener(state))?.pid;
  // launchd may still be stopping the service's own listener.
  const replaced = other === own ? undefined : other;
  if (replaced) process.kill(replaced, "SIGTERM");
  await waitFor(() => isVacant(state), `the listener on ${state} does not stop; end it, and try again`);
  await supervisor.start();
  const pid = await waitFor(
    async () => (await runningListener(state))?.pid,
    `the service does not start; \`${supervisor.logs}\` says why`,
  );
  return { pid, replaced };
}

/** The caller must first check that ovvi wrote the service. */
export async function uninstallService(supervisor: Supervisor): Promise<void> {
  checkRemovable([supervisor.path]);
  await supervisor.stop();
  await supervisor.disable(() => removeOwn(supervisor.path));
}

/** Tests the lock, because a stopping listener releases its lock later than its socket. */
function isVacant(state: string): boolean {
  const lock = lockState(state);
  lock?.close();
  return lock !== undefined;
}

async function waitFor<Value>(check: () => Value | Promise<Value>, fault: string): Promise<NonNullable<Value>> {
  for (const deadline = Date.now() + STOP_SECONDS * 1000; Date.now() < deadline; await Bun.sleep(POLL_MS)) {
    const value = await check();
    if (value) return value;
  }
  throw new OvviError("failed", fault);
}
