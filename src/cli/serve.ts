import { pause } from "../async/abort.ts";
import { print, STDOUT } from "../client/stdio.ts";
import { stateFolder } from "../config/folders.ts";
import type { Desktop } from "../desktop/desktop.ts";
import { deviceChanges } from "../listener/control/devices.ts";
import { journalEvents } from "../listener/control/events.ts";
import { machinesApi } from "../listener/control/machines.ts";
import { serveControl } from "../listener/control/socket.ts";
import { Follower } from "../listener/follower.ts";
import { serveRemote } from "../listener/remote.ts";
import { RemoteMachines } from "../listener/remote-machines.ts";
import { Requests } from "../listener/requests.ts";
import { localMachine } from "../machine/local/index.ts";
import { ownBinary } from "../machine/local/own-binary.ts";
import { Binaries } from "../machine/remote/binaries.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import type { Environment } from "../protocol/paths.ts";
import { VERSION } from "../protocol/release.ts";
import { WindowPort } from "../server/http/port.ts";
import { lockState, type StateLock } from "../store/lock.ts";
import { Store } from "../store/store.ts";
import { createListenerContext } from "./listener-context.ts";
import { createLogger, type Logger } from "./logger.ts";
import { ServiceEnvironment } from "./service/environment.ts";
import { runningListener } from "./service/lifecycle.ts";
import { defineVerb } from "./verb.ts";
import { addressText, awaitPairing, openWindow } from "./window.ts";

export const serve = defineVerb({
  name: "serve",
  summary: "Take and answer agents' requests until stopped",
  args: {
    desk: { type: "boolean", description: "Also serve callers outside herdr, without their passing --pane desk" },
    window: { type: "boolean", description: "Open the window at the start" },
  },
  async run(options, env) {
    const state = stateFolder(env);
    const lock = lockState(state);
    if (!lock) throw await alreadyRunning(state);
    const logger = createLogger();
    // One request's fault must not end the service of all others.
    process.on("unhandledRejection", (error) => logger.warn(`unexpected: ${messageOf(error)}`));
    try {
      await listen(options, env, logger, lock);
    } finally {
      lock.close();
      await Promise.race([logger.flushed(), pause(200)]);
    }
    return 0;
  },
});

async function alreadyRunning(state: string): Promise<OvviError> {
  const running = await runningListener(state).catch(() => undefined);
  const who = running ? ` (pid ${running.pid})` : "";
  return new OvviError(
    "failed",
    `a listener is already running on ${state}${who}; a second one needs its own XDG_STATE_HOME`,
  );
}

async function listen(
  { desk = false, window = false },
  inherited: Environment,
  logger: Logger,
  lock: StateLock,
): Promise<void> {
  const { tell, warn } = logger;
  const environment = new ServiceEnvironment(inherited);
  const env = environment.current;
  const stopped = Promise.withResolvers<unknown>();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stopped.resolve);

  const running = new AbortController();
  const store = Store.openAndMigrate(lock);
  const listener = createListenerContext({ desk, env, store, logger, signal: running.signal });
  const { config, record, services } = listener;
  const { desktop } = services;

  const listenerId = store.listenerId();
  const executable = ownBinary(env);
  const machine = localMachine({ env, listener: listenerId, executable, warn }, () => config().name);
  const follower = new Follower(machine, new Requests(machine, listener), listener);
  await follower.start(stopped.reject);
  const binaries = new Binaries(executable, env, () => config().releases_url);
  const remotes = new RemoteMachines(store.machines, { env, listener: listenerId, binaries }, (keeper, signal) =>
    serveRemote(keeper, listener, signal),
  );
  remotes.start();
  void environment.follow((names) => {
    tell(`the login session changed ${names.join(", ")}`);
    if (!names.includes("SSH_AUTH_SOCK") || !env.SSH_AUTH_SOCK) return;
    for (const keeper of remotes.keepers()) if (keeper.state === "needs_login") keeper.retry();
  }, running.signal);
  const port = new WindowPort(store, { ...services, local: machine, remotes, store, config, record });
  await port.resume(warn, running.signal);
  for (const keeper of remotes.keepers()) await services.ports.resume(keeper.machine, warn);
  const control = serveControl(stateFolder(env), {
    listener: { describe: async () => ({ pid: process.pid, version: VERSION, desk }) },
    machines: machinesApi(remotes, store.machines),
    window: {
      invite: () => port.invite(),
      isUnused: async ({ url }) => port.isUnused(url),
      forget: () => port.forget(),
      probe: (_params, signal) => port.probe(signal),
    },
    devices: { ...deviceChanges(store.devices), invite: (terms) => port.inviteDevice(terms) },
    questions: { answer: async ({ id, text }) => services.pending.answerByVerb(id, text) },
    events: journalEvents(store.journal),
  });
  const program = (job: "clipboard" | "notifier"): string => `${job}: ${desktop.variant(job)?.run[0] ?? "none"}`;
  tell(
    `ovvi ${VERSION} is listening${desk ? ", on the desk too" : ""} (${program("clipboard")}, ${program("notifier")})`,
  );

  if (window) showWindow(port, desktop, env).catch((error: unknown) => warn(messageOf(error)));

  try {
    await stopped.promise;
  } finally {
    running.abort();
    control.close();
    await Promise.all([follower.leave(), remotes.stop(), port.close()]);
    store.close();
    tell("stopped");
  }
}

/** A log must hold no code, so the address is printed only to a terminal. */
async function showWindow(port: WindowPort, desktop: Desktop, env: Environment): Promise<void> {
  const invitation = await port.invite();
  const failure =
    (await openWindow(invitation, desktop, env)) ?? (await awaitPairing(async () => port.isUnused(invitation.url)));
  if (failure === undefined) return;
  if (!process.stdout.isTTY) throw new Error(`${failure} \`ovvi window --print\` gives the window's address.`);
  print(STDOUT, addressText(invitation, failure));
}
