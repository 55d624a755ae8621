import type { Home } from "../../test/support/home.ts";
import { until } from "../../test/support/wait.ts";

const TTYD = process.env.OVVI_TEST_TTYD ?? Bun.which("ttyd");

export const hasTtyd = Boolean(TTYD);

/**
 * Starts ttyd on loopback until `home` ends, and gives its address. Each page gets its own run of `command`.
 * It draws with xterm.js's DOM renderer, as the window does, so its text is in `.xterm-rows`.
 */
export async function startTtyd(home: Home, command: string[]): Promise<string> {
  const options = ["--interface", "127.0.0.1", "--port", "0", "--writable"];
  const client = ["rendererType=dom", "disableLeaveAlert=true"].flatMap((option) => ["--client-option", option]);
  const ttyd = home.spawn([TTYD ?? "ttyd", ...options, ...client, ...command]);
  const port = (): string | undefined => /Listening on port: (\d+)/.exec(ttyd.stderr)?.[1];
  await until(() => port() !== undefined, "ttyd to listen");
  return `http://127.0.0.1:${port()}/`;
}
