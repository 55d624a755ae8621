import { allPushTroubles } from "../attention/other-listeners.ts";
import { stateFolder } from "../config/folders.ts";
import type { Desktop } from "../desktop/desktop.ts";
import { agentsApi } from "../listener/control/agents.ts";
import { deviceChanges } from "../listener/control/devices.ts";
import { journalEvents } from "../listener/control/events.ts";
import { machinesApi } from "../listener/control/machines.ts";
import { questionsApi } from "../listener/control/questions.ts";
import { serveControl } from "../listener/control/socket.ts";
import { Follower } from "../listener/follower.ts";
import { serveRemote } from "../listener/remote.ts";
import { RemoteMachines } from "../listener/remote-machines.ts";
import { Requests } from "../listener/requests.ts";
import { localMachine } from "../machine/local/index.ts";
import { ownBinary } from "../machine/local/own-binary.ts";
import { Binaries } from "../machine/remote/binaries.ts";
import type { Environment } from "../protocol/paths.ts";
import { REVISION, VERSION } from "../protocol/release.ts";
import type { Assets } from "../server/http/assets.ts";
import { WindowPort } from "../server/http/port.ts";
import type { StateLock } from "../store/lock.ts";
import { Store } from "../store/store.ts";
import { createListenerContext } from "./listener-context.ts";
import type { Logger } from "./logger.ts";

/** The listener's variables, which a login session can change while it runs. */
export interface ChangingEnvironment {
  current: Environment;
  follow(changed: (names: string[]) => void, signal: AbortSignal): Promise<void>;
}

interface ListenerOptions {
  desk: boolean;
  environment: ChangingEnvironment;
  logger: Logger;
  lock: StateLock;
  /** The page to serve in place of the one in the binary. */
  assets?: Assets;
  /** Fires when the listener can no longer follow its own mailbox. */
  failed(error: unknown): void;
}

export interface RunningListener {
  port: WindowPort;
  desktop: Desktop;
  stop(): Promise<void>;
}

/** Starts following this computer's mailbox and the saved machines, and opens the control socket. */
export async function startListener(options: ListenerOptions): Promise<RunningListener> {
  const { desk, environment, logger, lock, assets, failed } = options;
  const { tell, warn } = logger;
  const env = environment.current;
  const running = new AbortController();
  const store = Store.openAndMigrate(lock);
  const listener = createListenerContext({ desk, env, store, logger, signal: running.signal });
  const { config, record, services } = listener;
  const { desktop } = services;

  const listenerId = store.listenerId();
  const executable = ownBinary(env);
  const machine = localMachine({ env, listener: listenerId, executable, warn }, () => config().name);
  const follower = new Follower(machine, new Requests(machine, listener), listener);
  await follower.start(failed);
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
  const port = new WindowPort(store, { ...services, local: machine, remotes, store, assets, config, record });
  await port.resume(warn, running.signal);
  for (const keeper of remotes.keepers()) await services.ports.resume(keeper.machine, warn);
  const control = serveControl(stateFolder(env), {
    listener: {
      describe: async () => ({ pid: process.pid, version: VERSION, desk, revision: REVISION }),
      id: async () => listenerId,
    },
    agents: agentsApi(services, () => [machine, ...remotes.keepers().map((keeper) => keeper.machine)]),
    machines: machinesApi(remotes, store.machines),
    window: {
      invite: ({ device }) => port.invite(device),
      isUnused: async ({ url }) => port.isUnused(url),
      forget: () => port.forget(),
      probe: (_params, signal) => port.probe(signal),
    },
    devices: deviceChanges(store.devices),
    questions: questionsApi(services),
    pushes: {
      troubles: async () => allPushTroubles(services),
      test: () => services.pusher.sendTest(),
    },
    events: journalEvents(store.journal),
  });
  const program = (job: "clipboard" | "notifier"): string => `${job}: ${desktop.variant(job)?.run[0] ?? "none"}`;
  tell(
    `ovvi ${VERSION} is listening${desk ? ", on the desk too" : ""} (${program("clipboard")}, ${program("notifier")})`,
  );

  async function stop(): Promise<void> {
    running.abort();
    control.close();
    await Promise.all([follower.leave(), remotes.stop(), port.close()]);
    store.close();
    tell("stopped");
  }
  return { port, desktop, stop };
}
