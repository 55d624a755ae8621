import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { print, STDERR, STDOUT } from "../../client/stdio.ts";
import { ConfigFile } from "../../config/file.ts";
import { configPath, stateFolder } from "../../config/folders.ts";
import { whyUnwritable } from "../../machine/local/writable.ts";
import { jsonLine } from "../../protocol/answer.ts";
import { EXIT_CODES, OvviError } from "../../protocol/errors.ts";
import { placeBinaries } from "../install/place.ts";
import { printLines } from "../lines.ts";
import { defineGroup, defineVerb, JSON_FLAG } from "../verb.ts";
import { definition } from "./definition.ts";
import { supervisorHere } from "./here.ts";
import { installService, runningListener, serviceOwner, uninstallService } from "./lifecycle.ts";
import { holdsPassword, withoutPasswords } from "./shell-variables.ts";
import type { Supervisor } from "./supervisor.ts";

const install = defineVerb({
  name: "service install",
  summary: "Install this binary, and run its listener now and at each login",
  args: { print: { type: "boolean", description: "Only print the systemd unit or launchd property list" } },
  async run(args, env) {
    const supervisor = supervisorHere(env);
    const session = env.SSH_AUTH_SOCK ? await supervisor.variables().catch(() => ({})) : {};
    if (args.print) {
      print(STDOUT, definition(supervisor, withoutPasswords(env), session));
      if (holdsPassword(env)) print(STDERR, "ovvi: *** stands for the proxy's login, which the installed file has\n");
      return 0;
    }
    const text = definition(supervisor, env, session);
    refuseIfTheirs(supervisor, "give it another name first");
    const obstacle = whyUnwritable(dirname(supervisor.path));
    if (obstacle) throw new OvviError("failed", `cannot write ${supervisor.path}, so nothing is changed: ${obstacle}`);
    // A working listener is not stopped for a service that cannot start.
    await supervisor.check();
    new ConfigFile(configPath(env), () => {});
    printLines(placeBinaries(process.execPath, env));
    const { pid, replaced } = await installService(supervisor, text, env);
    printLines([
      replaced !== undefined && `Stopped the listener that was running (pid ${replaced}).`,
      `The service is running (pid ${pid}), from ${supervisor.path}.`,
      supervisor.lifetime,
    ]);
    return 0;
  },
});

const uninstall = defineVerb({
  name: "service uninstall",
  summary: "Stop the service and remove it; the binary and your machines stay",
  args: {},
  async run(_, env) {
    const supervisor = supervisorHere(env);
    refuseIfTheirs(supervisor, "stop it and remove it yourself");
    const installed = serviceOwner(supervisor) === "ovvi";
    if (installed) await uninstallService(supervisor);
    printLines([installed ? "The service is stopped and removed." : "The service is not installed."]);
    return 0;
  },
});

const status = defineVerb({
  name: "service status",
  summary: "Tell whether the service is installed and running; exit 3 if it does not run",
  args: { json: JSON_FLAG },
  async run({ json }, env) {
    const supervisor = supervisorHere(env);
    const { name, path, logs } = supervisor;
    const installed = existsSync(path);
    const pid = (installed ? await supervisor.pid() : undefined) ?? null;
    const running = pid !== null;
    const found = await runningListener(stateFolder(env));
    const listener = found ? { pid: found.pid, version: found.version } : null;
    if (json) print(STDOUT, jsonLine({ supervisor: name, path, installed, running, pid, listener }));
    else {
      printLines([
        !installed && "The service is not installed. `ovvi service install` does that.",
        installed && `The service is ${running ? `running (pid ${pid})` : "not running"}, from ${path}.`,
        installed && `\`${logs}\` shows its output.`,
        running && !listener && "Its listener does not answer.",
        listener !== null && listener.pid !== pid && `A listener runs outside the service (pid ${listener.pid}).`,
      ]);
    }
    return running ? 0 : EXIT_CODES.no_ovvi;
  },
});

function refuseIfTheirs(supervisor: Supervisor, advice: string): void {
  if (serviceOwner(supervisor) !== "person") return;
  throw new OvviError("failed", `ovvi did not write ${supervisor.path}, so nothing is changed; ${advice}`);
}

export const service = defineGroup("service", "Keep the listener running, with systemd or launchd", [
  install,
  uninstall,
  status,
]);
