import { pause } from "../async/abort.ts";
import { print, STDOUT } from "../client/stdio.ts";
import { stateFolder } from "../config/folders.ts";
import type { Desktop } from "../desktop/desktop.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import type { Environment } from "../protocol/paths.ts";
import type { WindowPort } from "../server/http/port.ts";
import { lockState, type StateLock } from "../store/lock.ts";
import { startListener } from "../wiring/listener.ts";
import { createLogger, type Logger } from "../wiring/logger.ts";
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
  const environment = new ServiceEnvironment(inherited);
  const stopped = Promise.withResolvers<unknown>();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stopped.resolve);
  const { port, desktop, stop } = await startListener({ desk, environment, logger, lock, failed: stopped.reject });
  if (window) showWindow(port, desktop, environment.current).catch((error: unknown) => logger.warn(messageOf(error)));
  await stopped.promise.finally(stop);
}

/** A log must not hold a pairing code, so the address is printed only to a terminal. */
async function showWindow(port: WindowPort, desktop: Desktop, env: Environment): Promise<void> {
  const invitation = await port.invite();
  const failure =
    (await openWindow(invitation, desktop, env)) ?? (await awaitPairing(async () => port.isUnused(invitation.url)));
  if (failure === undefined) return;
  if (!process.stdout.isTTY) throw new Error(`${failure} \`ovvi window --print\` gives the window's address.`);
  print(STDOUT, addressText(invitation, failure));
}
