import { basename } from "node:path";
import type { Environment } from "../../protocol/paths.ts";

const LOGIN_DEADLINE_MS = 5000;

/** The folders on the `PATH` of the user's login shell, which a service or a command run over SSH does not get. */
export async function loginPath(env: Environment, interactive = false): Promise<string[]> {
  const shell = env.SHELL || "/bin/sh";
  try {
    // A dash before its name makes any shell a login shell; tcsh refuses -l together with -c.
    const child = Bun.spawn([shell, ...(interactive ? ["-i"] : []), "-c", "echo; /usr/bin/env"], {
      argv0: `-${basename(shell)}`,
      env,
      // An interactive shell would take the listener's terminal.
      detached: true,
      stderr: "ignore",
      timeout: LOGIN_DEADLINE_MS,
      killSignal: "SIGKILL",
    });
    // A profile can leave a child that holds the pipe.
    const printed = await Promise.race([child.stdout.text(), Bun.sleep(LOGIN_DEADLINE_MS).then(() => "")]);
    return /^PATH=(.*)$/m.exec(printed)?.[1]?.split(":") ?? [];
  } catch {
    return [];
  }
}
