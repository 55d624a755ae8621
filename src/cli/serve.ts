import { COMMANDS } from "../commands/table.ts";
import { ConfigFile } from "../config/file.ts";
import { configFolder, stateFolder } from "../config/folders.ts";
import { Desktop } from "../desktop/desktop.ts";
import { attendRemote } from "../listener/attend.ts";
import { journalEvents } from "../listener/control/events.ts";
import { machinesApi } from "../listener/control/machines.ts";
import { serveControl } from "../listener/control/socket.ts";
import { Fleet } from "../listener/fleet.ts";
import { Follower } from "../listener/follower.ts";
import { readHealth } from "../listener/health.ts";
import { Requests } from "../listener/requests.ts";
import type { Station } from "../listener/station.ts";
import { localMachine } from "../machine/local/index.ts";
import { Binaries } from "../machine/remote/binaries.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import type { Environment } from "../protocol/paths.ts";
import { VERSION } from "../protocol/release.ts";
import { pause } from "../rpc/abort.ts";
import { lockState } from "../store/lock.ts";
import { Store } from "../store/store.ts";
import { Notifier } from "../view/notifier.ts";
import { journalLine } from "./lines.ts";
import { createLogger, type Logger } from "./logger.ts";
import { ServiceEnvironment } from "./service/environment.ts";
import { runningListener } from "./service/lifecycle.ts";
import { defineVerb } from "./verb.ts";

export const serve = defineVerb({
  name: "serve",
  summary: "Take and answer agents' requests until stopped",
  args: {
    desk: { type: "boolean", description: "Also serve callers outside herdr, without their passing --pane desk" },
  },
  async run({ desk }, env) {
    const state = stateFolder(env);
    const lock = lockState(state);
    if (!lock) throw await alreadyRunning(state);
    const logger = createLogger();
    // One request's fault must not end the service of all others.
    process.on("unhandledRejection", (error) => logger.warn(`unexpected: ${messageOf(error)}`));
    try {
      await listen(Boolean(desk), env, logger);
    } finally {
      lock.close();
      await Promise.race([logger.flushed(), pause(200)]);
    }
    return 0;
  },
});

async function alreadyRunning(state: string): Promise<OvviError> {
  const running = await runningListener(state);
  const who = running ? ` (pid ${running.pid})` : "";
  return new OvviError(
    "failed",
    `a listener is already running on ${state}${who}; a second one needs its own XDG_STATE_HOME`,
  );
}

async function listen(desk: boolean, inherited: Environment, logger: Logger): Promise<void> {
  const { tell, warn } = logger;
  const environment = new ServiceEnvironment(inherited);
  const env = environment.current;
  const stopped = Promise.withResolvers<unknown>();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stopped.resolve);

  const configFile = new ConfigFile(`${configFolder(env)}/config.toml`, warn);
  const config: Station["config"] = () => configFile.current();
  const store = Store.open(stateFolder(env));
  const desktop = new Desktop(config, { platform: process.platform, env });
  const notifier = new Notifier({ config, desktop, inbox: store.inbox, now: Date.now, warn });
  const station: Station = {
    services: { commands: COMMANDS, desktop, notifier, health: () => readHealth(configFile, desktop, env) },
    desk,
    config,
    rank: () => (desktop.exists() ? "away" : "headless"),
    isSaved: (machine) => store.machines.all().some(({ id }) => id === machine),
    record(happening) {
      try {
        logger.line(journalLine(store.journal.record(happening)));
      } catch (error) {
        warn(`cannot journal ${happening.command} (${happening.outcome}): ${messageOf(error)}`);
      }
    },
    tell,
    warn,
  };

  const listener = store.listenerId();
  const machine = localMachine({ env, listener, executable: process.execPath, warn });
  const follower = new Follower(machine, new Requests(machine, station), station);
  await follower.start(stopped.reject);
  const binaries = new Binaries(process.execPath, env, () => config().releases_url);
  const fleet = new Fleet(store.machines, { env, listener, binaries }, (keeper, signal) =>
    attendRemote(keeper, station, signal),
  );
  fleet.start();
  const following = new AbortController();
  void environment.follow((names) => {
    tell(`the login session changed ${names.join(", ")}`);
    if (!names.includes("SSH_AUTH_SOCK") || !env.SSH_AUTH_SOCK) return;
    for (const keeper of fleet.keepers()) if (keeper.state === "needs_login") keeper.retry();
  }, following.signal);
  const control = serveControl(stateFolder(env), {
    listener: { describe: async () => ({ pid: process.pid, version: VERSION, desk }) },
    machines: machinesApi(fleet, store.machines),
    events: journalEvents(store.journal),
  });
  const program = (job: "clipboard" | "notifier"): string => `${job}: ${desktop.variant(job)?.run[0] ?? "none"}`;
  tell(
    `ovvi ${VERSION} is listening${desk ? ", on the desk too" : ""} (${program("clipboard")}, ${program("notifier")})`,
  );

  try {
    await stopped.promise;
  } finally {
    following.abort();
    control.close();
    await Promise.all([follower.leave(), fleet.stop()]);
    store.close();
    tell("stopped");
  }
}
