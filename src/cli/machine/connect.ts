import { print, STDERR } from "../../client/stdio.ts";
import type { Connecting } from "../../listener/control/contract.ts";
import type { DialProgress } from "../../machine/remote/dial.ts";
import { loginCommand } from "../../machine/remote/route.ts";
import { codeOf, messageOf, OvviError } from "../../protocol/errors.ts";
import type { Environment } from "../../protocol/paths.ts";

const BAR_WIDTH = 30;

type Connected = Extract<Connecting, { machine: unknown }>;

/** Runs an attempt to connect, and shows its upload's progress. On a terminal, ssh may prompt once if it needs to. */
export async function connect(
  attempt: (signal: AbortSignal) => AsyncIterable<Connecting>,
  { name, target }: { name: string; target: string | null },
  env: Environment,
): Promise<Connected> {
  const first = tryOnce(attempt, name);
  const outcome = first.catch(async (error: unknown) => {
    if (codeOf(error) !== "needs_login" || target === null || !process.stdin.isTTY) throw error;
    const login = Bun.spawn(loginCommand(target, env), { env, stdio: ["inherit", "ignore", "inherit"] });
    if ((await login.exited) !== 0) throw error;
    return tryOnce(attempt, name);
  });
  return outcome.catch((error: unknown) => {
    if (codeOf(error) === "bad_argument") throw error;
    const advice =
      codeOf(error) === "needs_login"
        ? `\novvi reconnects by itself, so \`ssh ${target ?? name}\` must work with no prompt: accept the host key, and use a key that your agent holds (ssh-copy-id, ssh-add)\nIf that works here already, the service may lack this shell's key agent: run \`ovvi service install\` in this shell`
        : "";
    throw new OvviError("failed", `cannot connect to ${name}: ${messageOf(error)}${advice}`);
  });
}

async function tryOnce(attempt: (signal: AbortSignal) => AsyncIterable<Connecting>, name: string): Promise<Connected> {
  let uploading = false;
  let connected: Connected | undefined;
  try {
    for await (const step of attempt(new AbortController().signal)) {
      if ("machine" in step) connected = step;
      else {
        if (process.stderr.isTTY) print(STDERR, `\r${bar(name, step.progress)}\x1b[K`);
        else if (!uploading) print(STDERR, `Uploading ovvi to ${name} (${megabytes(step.progress.size)} MB)\n`);
        uploading = true;
      }
    }
  } finally {
    if (uploading && process.stderr.isTTY) print(STDERR, "\r\x1b[K");
  }
  if (!connected) throw new OvviError("failed", "the listener stopped");
  return connected;
}

function bar(name: string, { sent, size }: DialProgress): string {
  const filled = "█".repeat(Math.min(BAR_WIDTH, Math.round((sent / size) * BAR_WIDTH))).padEnd(BAR_WIDTH, "░");
  return `Uploading to ${name} ${filled} ${megabytes(sent)} of ${megabytes(size)} MB`;
}

function megabytes(bytes: number): number {
  return Math.ceil(bytes / 1e6);
}
