import { chmodSync, mkdirSync, rmSync } from "node:fs";
import { createServer, type Server } from "node:net";
import { dirname } from "node:path";
import { answersPing } from "../call.ts";
import type { Env, Paths } from "../paths.ts";
import { Streams } from "../terminal/streams.ts";
import { detectAgent } from "./agent.ts";
import { acceptRequest } from "./api.ts";
import { readConfig } from "./config.ts";
import { restore, save } from "./saved.ts";
import { Session } from "./session.ts";

const SAVE_MS = 5000;
const DETECT_MS = 150;
const FAREWELL_MS = 500;

async function listen(server: Server, path: string) {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  await new Promise<void>((resolve, reject) => server.once("error", reject).listen({ path, backlog: 1024 }, resolve));
  chmodSync(path, 0o600);
  return () => {
    server.close();
    rmSync(path, { force: true });
  };
}

/** Runs the server until it is told to stop, and returns the exit code. */
export async function serve(paths: Paths, env: Env): Promise<number> {
  if (await answersPing(paths.socket)) {
    console.error(`error: a server already answers at ${paths.socket}`);
    return 1;
  }
  const session = new Session(paths, env, await readConfig(paths.config));
  const file = `${paths.folder}/stand-in-session.json`;
  mkdirSync(paths.folder, { recursive: true });
  restore(session, file);

  const stop = () => session.stopRequested.resolve();
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, stop);
  // The harness holds the other end, so a test run that is killed leaves no server behind.
  if (env.STAND_IN_HERDR_TIED) Bun.stdin.text().then(stop);

  const streams = new Streams(session);
  const streamServer = createServer((socket) => streams.accept(socket.on("error", () => socket.destroy())));
  const apiServer = createServer({ allowHalfOpen: true }, (socket) => acceptRequest(session, socket));
  const closers = [await listen(streamServer, paths.streamSocket), await listen(apiServer, paths.socket)];
  const timers = [
    setInterval(() => save(session, file), SAVE_MS),
    setInterval(() => {
      for (const pane of session.panes) if (pane.terminal.pid) detectAgent(session, pane);
    }, DETECT_MS),
  ];

  await session.stopRequested.promise;
  // Lets the reply to server.stop leave first.
  await Bun.sleep(1);
  for (const timer of timers) clearInterval(timer);
  save(session, file);
  for (const close of closers) close();
  await Promise.race([streams.shutDown(), Bun.sleep(FAREWELL_MS)]);
  await session.discard(session.panes);
  return 0;
}
