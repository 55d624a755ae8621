import { basename } from "node:path";
import { homeFolder } from "../../client/host.ts";
import type { Environment } from "../../protocol/paths.ts";

const LOGIN_DEADLINE_MS = 5000;

/** Installers put programs in these folders, which often only an interactive shell's profile adds to the `PATH`. */
const USUAL_FOLDERS = ["~/.local/bin", "~/.cargo/bin", "/opt/homebrew/bin", "/usr/local/bin"];

/** This process's own `PATH`, and then the usual folders. */
export function usualPath(env: Environment): string {
  return [env.PATH ?? "", ...USUAL_FOLDERS.map((folder) => folder.replace("~", () => homeFolder(env)))].join(":");
}

/** The folders on the `PATH` of the user's login shell, which a service or a command run over SSH does not get. */
export async function loginPath(env: Environment, interactive = false): Promise<string[]> {
  return (await loginVariables(env, interactive)).PATH?.split(":") ?? [];
}

/** The variables that the person's own terminal would have, with a `PATH` that finds whatever ovvi could launch. */
export async function terminalEnvironment(env: Environment): Promise<Environment> {
  const [login, interactive] = await Promise.all([loginVariables(env, false), loginVariables(env, true)]);
  const PATH = [interactive.PATH, login.PATH, usualPath(env)].filter(Boolean).join(":");
  return { ...env, ...login, ...interactive, HOME: env.HOME, PATH };
}

async function loginVariables(env: Environment, interactive: boolean): Promise<Environment> {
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
    return Object.fromEntries([...printed.matchAll(/^(\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]));
  } catch {
    return {};
  }
}
