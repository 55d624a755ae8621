import { dirname } from "node:path";
import { configFolder } from "../../config/folders.ts";
import { messageOf, OvviError } from "../../protocol/errors.ts";
import { BUN_VARIABLES } from "../../protocol/launch.ts";
import type { Environment } from "../../protocol/paths.ts";
import { runSupervisor, type ServiceCommand, STOP_SECONDS, type Supervisor } from "./supervisor.ts";

const UNIT = "ovvi.service";

export function systemd(env: Environment): Supervisor {
  const path = `${dirname(configFolder(env))}/systemd/user/${UNIT}`;
  const systemctl = (...args: string[]): Promise<string> => runSupervisor(["systemctl", "--user", ...args], env);
  return {
    name: "systemd",
    path,
    logs: "journalctl --user -u ovvi",
    lifetime:
      "It runs while you are logged in. On a headless host, `loginctl enable-linger` keeps it running from boot.",
    define: unit,
    async check() {
      await systemctl("show-environment").catch((error: unknown) => {
        const advice = "log in directly, not by su or sudo, or keep `ovvi serve --desk` running some other way";
        throw new OvviError("failed", `systemd does not answer for this user (${messageOf(error)}); ${advice}`);
      });
    },
    // The unit is enabled by path, since systemd's XDG_CONFIG_HOME may not be the shell's. Enabling also reloads it.
    enable: async () => void (await systemctl("enable", path)),
    async disable(remove) {
      await systemctl("disable", UNIT);
      remove();
      await systemctl("daemon-reload");
    },
    start: async () => void (await systemctl("start", UNIT)),
    async stop() {
      // systemd refuses to stop a unit that it has never loaded.
      await systemctl("stop", UNIT).catch(async (error: unknown) => {
        if (await this.pid()) throw error;
      });
    },
    pid: async () => Number(await systemctl("show", "--property=MainPID", "--value", UNIT)) || undefined,
    variables: async () => parseVariables(await systemctl("show-environment")),
  };
}

function unit({ argv, variables }: ServiceCommand): string {
  // systemd refuses a program whose path has a quote or a backslash. The colon keeps it from expanding `$`.
  const command = /["'\\$]/.test(argv[0]) ? [":/bin/sh", "-c", 'exec "$0" "$@"', ...argv] : argv;
  const settings = Object.entries(variables).map(([name, value]) => `Environment=${unitWord(`${name}=${value}`)}`);
  return `[Unit]
Description=ovvi listener
StartLimitIntervalSec=0

[Service]
ExecStart=${command.map(unitWord).join(" ")}
${settings.join("\n")}
UnsetEnvironment=${BUN_VARIABLES}
Restart=on-failure
RestartSec=3
TimeoutStopSec=${STOP_SECONDS}
# The clipboard's holder and the browser outlive the listener, which ends its other children itself.
KillMode=process

[Install]
WantedBy=default.target
`;
}

function unitWord(text: string): string {
  return /^[\w/.:=-]+$/.test(text) ? text : `"${text.replace(/["\\]/g, "\\$&").replaceAll("%", "%%")}"`;
}

/** systemd prints a value that a shell would misread as `$'…'`. */
function parseVariables(text: string): Environment {
  const rows = text.matchAll(/^(\w+)=(?:\$'(.*)'|(.*))$/gm);
  return Object.fromEntries(
    rows.map(([, name, quoted, plain]) => [name, plain ?? quoted?.replace(/\\(['\\])/g, "$1")]),
  );
}
