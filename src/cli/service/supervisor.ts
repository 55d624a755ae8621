import { findProgram } from "../../machine/local/child.ts";
import { OvviError } from "../../protocol/errors.ts";
import type { Environment } from "../../protocol/paths.ts";
import { shorten } from "../../protocol/text.ts";

/** A listener gives its children 3 s, and each of its machines a goodbye. */
export const STOP_SECONDS = 15;

/** What the service runs. */
export interface ServiceCommand {
  argv: readonly [string, ...string[]];
  variables: Readonly<Record<string, string>>;
}

/** The system's keeper of a user's services. */
export interface Supervisor {
  name: "systemd" | "launchd";
  /** Of the unit or the property list. */
  path: string;
  /** A command that shows the service's output. */
  logs: string;
  /** When the service runs, for a host that nobody sits at. */
  lifetime: string;
  define(job: ServiceCommand): string;
  /** Throws when it cannot be reached from here. */
  check(): Promise<void>;
  /** Makes the file at `path` start at each login. */
  enable(): Promise<void>;
  /** `remove` deletes the file, at the moment that suits the supervisor. */
  disable(remove: () => void): Promise<void>;
  start(): Promise<void>;
  /** Harmless when it does not run. */
  stop(): Promise<void>;
  pid(): Promise<number | undefined>;
  /** The variables that it would give a service that started now, or at least those of the desktop and the key agent. */
  variables(): Promise<Environment>;
}

/** Runs a supervisor's program, and gives its output. */
export async function runSupervisor([program = "", ...args]: readonly string[], env: Environment): Promise<string> {
  const child = Bun.spawn([findProgram(program, env), ...args], { env, stderr: "pipe", timeout: 2000 * STOP_SECONDS });
  const [said, complaint, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  if (code === 0) return said;
  const cause = shorten(complaint.trim(), 300) || child.signalCode || `exit ${code}`;
  throw new OvviError("failed", `\`${program} ${args.join(" ")}\` failed: ${cause}`);
}
