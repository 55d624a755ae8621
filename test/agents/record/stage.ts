import { writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import type { Home } from "../../support/home.ts";
import { until } from "../../support/wait.ts";

export function keepFixture(name: string, contents: string) {
  writeFileSync(join(import.meta.dir, "../fixtures", name), contents);
}

export function keepScreens(agent: string, screens: Record<string, string>) {
  keepFixture(`${agent}-screens.json`, `${JSON.stringify(screens, null, 2)}\n`);
}

/** Runs a real agent from the PATH in tmux, in `~/project`. */
export async function stage(home: Home, argv: string[], env: Record<string, string> = {}) {
  if (Object.keys(networkInterfaces()).join() !== "lo")
    throw new Error("run it with loopback alone: unshare -rn sh -c 'ip link set lo up && bun <script>'");
  const launch = { env: { PATH: process.env.PATH, ...env } };
  const tmux = async (...args: string[]) => (await home.run(["tmux", "-S", home.at("tmux"), ...args], launch)).stdout;
  home.defer(() => tmux("kill-server"));
  home.write(".tmux.conf", "set -g remain-on-exit on\n");
  await tmux("new-session", "-d", "-x", "100", "-y", "40", "-c", home.at("project"), ...argv);
  const screen = async () => `${(await tmux("capture-pane", "-p")).trimEnd()}\n`;
  /** Gives the screen once it has `text` and has come to rest: an agent drops keys that come as a dialog opens. */
  async function sees(text: string) {
    await until(async () => (await screen()).includes(text), text).catch(async (error) => {
      throw new Error(`${error.message}\n${await screen()}`);
    });
    await Bun.sleep(700);
    return screen();
  }
  const press = (...keys: string[]) => tmux("send-keys", ...keys);
  async function say(text: string) {
    await press("-l", text);
    await Bun.sleep(400);
    await press("Enter");
  }
  return { sees, press, say, tmux };
}
