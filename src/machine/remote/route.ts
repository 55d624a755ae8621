import type { Environment } from "../../protocol/paths.ts";
import { LinkFault, OptionFault } from "./fault.ts";

/** How to start a program on a machine. */
export interface Route {
  /** What `ssh` calls the host. */
  target: string | null;
  /** A shell command, used instead of `target`, that takes a program as its last word and carries stdio. */
  via: string | null;
}

const SSH_OPTIONS = [
  "ClearAllForwardings=yes",
  "ForwardAgent=no",
  "ForwardX11=no",
  "Tunnel=no",
  "RemoteCommand=none",
  "RequestTTY=no",
  "PermitLocalCommand=no",
  "ConnectTimeout=10",
  // With QUIET, a refused login would look like a network fault, and be tried for ever.
  "LogLevel=ERROR",
];

/**
 * A client before OpenSSH 8.7 rejects these options, so its config cannot set them either. `IgnoreUnknown` is no way
 * out: ours would replace the person's, and their `UseKeychain` would then be an error.
 */
const NEWER_OPTIONS = ["SessionType=default", "StdinNull=no", "ForkAfterAuthentication=no"];

const UNATTENDED = ["BatchMode=yes", "ControlMaster=no", "ServerAliveInterval=5", "ServerAliveCountMax=3"];

/** What OpenSSH prints when a person has to act. */
const NEEDS_LOGIN =
  /Permission denied \(|Host key verification failed|Too many authentication failures|Authentication failed|password has expired/i;

const REJECTED_OPTION = /command-line:? line 0: (Bad configuration option|unsupported option)/;

/** Since macOS 15 a launchd agent needs this permission, though a program in Terminal does not. */
const LOCAL_NETWORK =
  "if ssh reaches it from Terminal, allow ovvi in System Settings > Privacy & Security > Local Network";

export interface SshMode {
  /** Whether to use the person's master connection, if they have one. */
  shared: boolean;
  /** Whether to leave out the options that an old client rejects. */
  oldClient: boolean;
}

function flags(options: readonly string[]): string[] {
  return options.flatMap((option) => ["-o", option]);
}

function sshCommand(target: string, oldClient: boolean, options: readonly string[], program: string): string[] {
  return ["ssh", ...flags([...SSH_OPTIONS, ...(oldClient ? [] : NEWER_OPTIONS), ...options]), "--", target, program];
}

/**
 * Returns the command that starts `sh` on the machine. Every login shell reads that word alike, and all else goes to
 * its standard input. Unless `shared`, it makes its own connection, which cannot hang on a master that died in sleep.
 */
export function shellCommand({ target, via }: Route, { shared, oldClient }: SshMode): string[] {
  if (target === null) return ["/bin/sh", "-c", `${via} sh`];
  return sshCommand(target, oldClient, shared ? UNATTENDED : [...UNATTENDED, "ControlPath=none"], "sh");
}

/** Returns a command that logs in and out, so that the person at the terminal can accept a host key or unlock a key. */
export function loginCommand(target: string, env: Environment): string[] {
  const oldClient = !Bun.spawnSync(["ssh", ...flags(NEWER_OPTIONS), "-V"], { env }).success;
  return sshCommand(target, oldClient, [], "true");
}

/** Classifies the last lines of ssh's standard error as a fault of the link. */
export function sshFault(complaint: string, platform = process.platform): LinkFault {
  if (REJECTED_OPTION.test(complaint)) return new OptionFault(complaint);
  if (NEEDS_LOGIN.test(complaint)) return new LinkFault("needs_login", complaint);
  const mayBeDenied = platform === "darwin" && complaint.includes("No route to host");
  return new LinkFault("connecting", mayBeDenied ? `${complaint}; ${LOCAL_NETWORK}` : complaint);
}
