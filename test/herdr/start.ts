import { existsSync, mkdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { answersPing, request } from "./call.ts";
import { type Env, pathsFor } from "./paths.ts";
import { shellQuote } from "./terminal/keys.ts";

const START_MS = 15_000;
const STOP_MS = 5_000;
export const OFFLINE_CONFIG = "[update]\nversion_check = false\nmanifest_check = false\n";

/** The herdr to test against: the one OVVI_TEST_HERDR names, else the stand-in. Either is put in `~/.local/bin`. */
export function herdrBinary(home: string): string {
  const real = process.env.OVVI_TEST_HERDR;
  const installed = join(home, ".local/bin/herdr");
  // Renamed into place: the old entry may be running, or be a link to the real program.
  const staged = `${installed}.${process.pid}`;
  mkdirSync(dirname(installed), { recursive: true });
  if (real) symlinkSync(resolve(real), staged);
  else writeFileSync(staged, wrapper(installed), { mode: 0o755 });
  renameSync(staged, installed);
  return real || installed;
}

function wrapper(installed: string): string {
  // It is run from any folder, whose .env and bunfig.toml are none of its business.
  const argv = [process.execPath, "--no-env-file", "--config=/dev/null", join(import.meta.dir, "main.ts")];
  return [
    "#!/bin/sh",
    `[ -n "$STAND_IN_HERDR_BIN" ] || export STAND_IN_HERDR_BIN=${shellQuote(installed)}`,
    `exec ${argv.map(shellQuote).join(" ")} "$@"\n`,
  ].join("\n");
}

export type Herdr = Awaited<ReturnType<typeof startHerdr>>;

/** Starts a headless server and waits until it answers. Called again after `stop()`, it restores the session. */
export async function startHerdr({ home, env, session }: { home: string; env: Env; session?: string }) {
  const bin = herdrBinary(home);
  const serverEnv = { HOME: home, ...env, ...(process.env.OVVI_TEST_HERDR ? {} : { STAND_IN_HERDR_TIED: "1" }) };
  const { socket, config, folder } = pathsFor(serverEnv, session);
  if (await answersPing(socket)) throw new Error(`a herdr server already answers at ${socket}`);
  if (!existsSync(config)) await Bun.write(config, OFFLINE_CONFIG);

  mkdirSync(folder, { recursive: true });
  const log = Bun.file(join(folder, "stderr.log"));
  const server = Bun.spawn([bin, ...(session ? ["--session", session] : []), "server"], {
    cwd: home,
    env: serverEnv,
    stdio: ["pipe", "ignore", log],
  });
  const abandon = () => server.kill("SIGKILL");
  process.once("exit", abandon);
  const exited = server.exited.then(() => void process.off("exit", abandon));
  const running = () => server.exitCode === null && server.signalCode === null;

  async function call(method: string, params: object = {}) {
    const { result, error } = await request(socket, "test", method, params);
    if (error) throw Object.assign(new Error(`${method}: ${error.message}`), { code: error.code });
    return result;
  }

  /** Ends the server as a crash would: nothing is saved and the socket file stays. */
  async function kill() {
    abandon();
    await exited;
  }

  async function stop() {
    if (!running()) return;
    const overdue = setTimeout(abandon, STOP_MS);
    await call("server.stop").catch(() => server.kill("SIGTERM"));
    await exited;
    clearTimeout(overdue);
  }

  const deadline = Date.now() + START_MS;
  while (!(await answersPing(socket))) {
    if (!running() || Date.now() > deadline) {
      await kill();
      throw new Error(`herdr did not come up at ${socket}: ${await log.text()}`);
    }
    await Bun.sleep(10);
  }
  return { bin, socket, call, stop, kill, pid: server.pid };
}
