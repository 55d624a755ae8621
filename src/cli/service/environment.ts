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

  constructor(inherited: Environment) {
    // Not passed on: a listener started from one of our children is not the service.
    const { OVVI_SERVICE, ...rest } = inherited;
    this.current = rest;
    if (OVVI_SERVICE === "systemd") this.supervisor = systemd(rest);
    if (OVVI_SERVICE === "launchd") this.supervisor = launchd(rest);
  }

  /** Does nothing outside a service. */
  async follow(changed: (names: string[]) => void, signal: AbortSignal): Promise<void> {
    if (!this.supervisor) return;
    let before: Environment = {};
    const backoff = new Backoff(FIRST_PAUSE_MS, LONGEST_PAUSE_MS);
    while (await pause(backoff.next(), signal)) {
      const now = await this.supervisor.variables().catch(() => before);
      // One that the supervisor never listed came some other way, as a Mac's own key agent does, and stays.
      const names = FOLLOWED.filter((name) => (now[name] ? now[name] !== this.current[name] : before[name]));
      for (const name of names) {
        if (now[name]) this.current[name] = now[name];
        else delete this.current[name];
      }
      before = now;
      if (names.length > 0 && !signal.aborted) changed(names);
    }
  }
}
