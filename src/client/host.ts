import { existsSync, readFileSync, statSync } from "node:fs";
import { OvviError } from "../protocol/errors.ts";
import type { Environment } from "../protocol/paths.ts";

/** On Linux the name is read from a file, which spares each call the loading of `node:os`. */
export function hostName(): string {
  if (process.platform === "linux") return readFileSync("/proc/sys/kernel/hostname", "utf8").trimEnd();
  return process.getBuiltinModule("node:os").hostname();
}

/**
 * Identifies this system even after it is renamed. Containers of one image share a `machine-id`, so the creation
 * time of `/etc` counts too. macOS writes `.AppleSetupDone` when it is first set up.
 */
export function hostId(): string | undefined {
  try {
    const onLinux = process.platform === "linux";
    const { ino, birthtimeMs } = statSync(onLinux ? "/etc" : "/var/db/.AppleSetupDone");
    const born = Math.floor(birthtimeMs / 1000);
    const machineId = existsSync("/etc/machine-id") ? readFileSync("/etc/machine-id", "utf8") : "";
    return machineId || born ? Bun.hash(`${machineId} ${ino} ${born}`).toString(36) : undefined;
  } catch {
    return undefined;
  }
}

export function homeFolder(env: Environment): string {
  if (!env.HOME) throw new OvviError("no_herdr", "HOME is not set, so there is no mailbox; set HOME");
  return env.HOME;
}
