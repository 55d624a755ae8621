/** How to start a program on a machine. */
export interface Route {
  /** What `ssh` calls the host. */
  target: string | null;
  /** Or a shell command that takes a program as its last word and carries stdio. */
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

const UNATTENDED = ["BatchMode=yes", "ControlMaster=no", "ServerAliveInterval=5", "ServerAliveCountMax=3"];

/** What OpenSSH prints when a person has to act. */
const NEEDS_LOGIN =
  /Permission denied \(|Host key verification failed|Too many authentication failures|Authentication failed|password has expired/i;

function sshCommand(target: string, options: readonly string[], program: string): string[] {
  return ["ssh", ...[...SSH_OPTIONS, ...options].flatMap((option) => ["-o", option]), "--", target, program];
}

/**
 * Starts `sh` there. That one word means the same to every login shell, and all else goes to its standard input.
 * A connection of our own cannot hang on a master that died in sleep; `shared` uses the user's, if they have one.
 */
export function shellCommand({ target, via }: Route, shared: boolean): string[] {
  if (target === null) return ["/bin/sh", "-c", `${via} sh`];
  return sshCommand(target, shared ? UNATTENDED : [...UNATTENDED, "ControlPath=none"], "sh");
}

/** Logs in and out again with the person at the terminal, who can accept a host key or unlock a key. */
export function loginCommand(target: string): string[] {
  return sshCommand(target, [], "true");
}

export function needsLogin(complaint: string): boolean {
  return NEEDS_LOGIN.test(complaint);
}
