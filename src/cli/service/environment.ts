import { stat } from "node:fs/promises";
import { pause } from "../../async/abort.ts";
import { Backoff } from "../../async/backoff.ts";
import type { Environment } from "../../protocol/paths.ts";
import { launchd } from "./launchd.ts";
import type { Supervisor } from "./supervisor.ts";
import { systemd } from "./systemd.ts";

/** They mostly arrive just after the service starts, at login. */
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [100, 5000];

const FOLLOWED = [
  "DBUS_SESSION_BUS_ADDRESS",
  "DISPLAY",
  "SSH_AUTH_SOCK",
  "WAYLAND_DISPLAY",
  "XAUTHORITY",
  "XDG_CURRENT_DESKTOP",
  "XDG_SESSION_TYPE",
];

/** The listener's variables. A service starts before the desktop and the key agent have set theirs. */
export class ServiceEnvironment {
  /** Changes in place, so its holders need not be told. */
  readonly current: Record<string, string | undefined>;
  private readonly supervisor?: Supervisor;
  /** The key agent of the shell that installed the service, and the one that the supervisor started us with. */
  private readonly agents: { shell?: string; session?: string };

  constructor(inherited: Environment) {
    // Not passed on: a listener started from one of our children is not the service.
    const { OVVI_SERVICE, OVVI_SSH_AUTH_SOCK, ...rest } = inherited;
    this.current = rest;
    this.agents = { shell: OVVI_SSH_AUTH_SOCK, session: rest.SSH_AUTH_SOCK };
    if (OVVI_SSH_AUTH_SOCK) this.current.SSH_AUTH_SOCK = OVVI_SSH_AUTH_SOCK;
    if (OVVI_SERVICE === "systemd") this.supervisor = systemd(rest);
    if (OVVI_SERVICE === "launchd") this.supervisor = launchd(rest);
  }

  /** Does nothing outside a service. */
  async follow(changed: (names: string[]) => void, signal: AbortSignal): Promise<void> {
    if (!this.supervisor) return;
    let before: Environment = {};
    let listed: Environment = {};
    let socket = await this.shellSocket();
    const backoff = new Backoff(FIRST_PAUSE_MS, LONGEST_PAUSE_MS);
    while (await pause(backoff.next(), signal)) {
      listed = await this.supervisor.variables().catch(() => listed);
      const earlierSocket = socket;
      socket = await this.shellSocket();
      const { shell, session } = this.agents;
      const now: Environment = shell
        ? { ...listed, SSH_AUTH_SOCK: socket ? shell : listed.SSH_AUTH_SOCK || session || shell }
        : listed;
      // One that the supervisor never listed came some other way, as a Mac's own key agent does, and stays.
      const names = FOLLOWED.filter((name) => (now[name] ? now[name] !== this.current[name] : before[name]));
      // An agent that starts after us makes its socket anew, under the same name.
      if (socket && socket !== earlierSocket && !names.includes("SSH_AUTH_SOCK")) names.push("SSH_AUTH_SOCK");
      for (const name of names) {
        if (now[name]) this.current[name] = now[name];
        else delete this.current[name];
      }
      before = now;
      if (names.length > 0 && !signal.aborted) changed(names);
    }
  }

  /** What tells one socket of the shell's key agent from the next. Undefined while there is none. */
  private async shellSocket(): Promise<string | undefined> {
    const stats = this.agents.shell ? await stat(this.agents.shell).catch(() => undefined) : undefined;
    return stats && `${stats.ino} ${stats.mtimeMs}`;
  }
}
