import { findProgram } from "../../machine/local/child.ts";
import { OvviError } from "../../protocol/errors.ts";
import type { Environment } from "../../protocol/paths.ts";
import { shorten } from "../../protocol/text.ts";

/** A stopping listener gives its children 3 s to exit, and says goodbye to each of its machines. */
export const STOP_SECONDS = 15;

/** What the service runs. */
export interface ServiceCommand {
  argv: readonly [string, ...string[]];
  variables: Readonly<Record<string, string>>;
}

/** The system's service manager for this user. */
export interface Supervisor {
  name: "systemd" | "launchd";
  /** The path of the unit or the property list. */
  path: string;
  /** A command that shows the service's output. */
  logs: string;
  /** A sentence that says when the service runs, and what a headless host needs. */
  lifetime: string;
  define(job: ServiceCommand): string;
  /** Throws when the supervisor cannot be reached from here. */
  check(): Promise<void>;
  /** Makes the service start at each login. */
  enable(): Promise<void>;
  /** `remove` deletes the file, at the moment that suits the supervisor. */
  disable(remove: () => void): Promise<void>;
  start(): Promise<void>;
  /** Does nothing when the service is not running. */
  stop(): Promise<void>;
  pid(): Promise<number | undefined>;
  /** Returns the variables that a service started now would get, or at least the desktop's and the key agent's. */
  variables(): Promise<Environment>;
}

export async function runSupervisor([program = "", ...args]: readonly string[], env: Environment): Promise<string> {
  const child = Bun.spawn([findProgram(program, env), ...args], { env, stderr: "pipe", timeout: 2000 * STOP_SECONDS });
  const [said, complaint, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  if (code === 0) return said;
  const cause = shorten(complaint.trim(), 300) || child.signalCode || `exit ${code}`;
  throw new OvviError("failed", `\`${program} ${args.join(" ")}\` failed: ${cause}`);
}
