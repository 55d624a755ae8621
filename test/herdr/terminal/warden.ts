import { reader } from "./process-readers.ts";

/** A 0 only gives the signal before it more time. */
const SIGNALS = ["SIGHUP", 0, 0, 0, 0, "SIGTERM", 0, 0, "SIGKILL"];
const PAUSE_MS = 25;

async function endSession(leader: number) {
  for (const signal of SIGNALS) {
    const members = reader.all().filter(({ session }) => session === leader);
    if (members.length === 0) return;
    for (const { pid } of members) {
      try {
        process.kill(pid, signal);
      } catch {
        // It has ended since it was listed.
      }
    }
    await Bun.sleep(PAUSE_MS);
  }
}

/**
 * Ends every process in the leader's terminal session, on request or when the server dies. A killed server runs no
 * code, and a hangup can be ignored, so a shell waits on a pipe, and runs this file when the pipe closes.
 */
export function postWarden(leader: number): () => Promise<unknown> {
  const ending = [process.execPath, "--no-env-file", "--config=/dev/null", import.meta.path, String(leader)];
  const warden = Bun.spawn(["/bin/sh", "-c", 'read -r _; exec "$@"', "warden", ...ending], {
    cwd: "/",
    env: {},
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  return async () => {
    await endSession(leader);
    warden.kill("SIGKILL");
    return warden.exited;
  };
}

if (import.meta.main) await endSession(Number(process.argv[2]));
