import { stat } from "node:fs/promises";
import { pause } from "../../async/abort.ts";
import { Backoff } from "../../async/backoff.ts";
import type { Environment } from "../../protocol/paths.ts";
import { launchd } from "./launchd.ts";
import type { Supervisor } from "./supervisor.ts";
import { systemd } from "./systemd.ts";

/** Polling starts fast, because the variables mostly arrive just after the service starts, at login. */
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
  /** This object changes in place, so code that holds it always sees the latest values. */
  readonly current: Record<string, string | undefined>;
  private readonly supervisor?: Supervisor;
  /** The SSH agent sockets of the shell that installed the service, and of the session that started it. */
  private readonly agents: { shell?: string; session?: string };

  constructor(inherited: Environment) {
    // These two variables are not passed on, because a listener that one of our children starts is not the service.
    const { OVVI_SERVICE, OVVI_SSH_AUTH_SOCK, ...rest } = inherited;
    this.current = rest;
    this.agents = { shell: OVVI_SSH_AUTH_SOCK, session: rest.SSH_AUTH_SOCK };
    if (OVVI_SSH_AUTH_SOCK) this.current.SSH_AUTH_SOCK = OVVI_SSH_AUTH_SOCK;
    if (OVVI_SERVICE === "systemd") this.supervisor = systemd(rest);
    if (OVVI_SERVICE === "launchd") this.supervisor = launchd(rest);
  }

  /** Keeps `current` up to date with the supervisor's variables. Outside a service it does nothing. */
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
      // A variable that the supervisor never listed came some other way, as a Mac's key agent does, and is kept.
      const names = FOLLOWED.filter((name) => (now[name] ? now[name] !== this.current[name] : before[name]));
      // A key agent that starts after the listener makes a new socket under the same name.
      if (socket && socket !== earlierSocket && !names.includes("SSH_AUTH_SOCK")) names.push("SSH_AUTH_SOCK");
      for (const name of names) {
        if (now[name]) this.current[name] = now[name];
        else delete this.current[name];
      }
      before = now;
      if (names.length > 0 && !signal.aborted) changed(names);
    }
  }

  /** Identifies the current socket of the shell's key agent, or returns undefined while there is no socket. */
  private async shellSocket(): Promise<string | undefined> {
    const stats = this.agents.shell ? await stat(this.agents.shell).catch(() => undefined) : undefined;
    return stats && `${stats.ino} ${stats.mtimeMs}`;
  }
}
