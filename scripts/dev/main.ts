import { mkdirSync, mkdtempSync, realpathSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openWindow } from "../../src/cli/window.ts";
import { ConfigFile } from "../../src/config/file.ts";
import { configFolder, configPath, stateFolder } from "../../src/config/folders.ts";
import { Desktop } from "../../src/desktop/desktop.ts";
import { connectControl } from "../../src/listener/control/socket.ts";
import { shellWord } from "../../src/protocol/text.ts";
import { SETTLE_MS } from "./live-page.ts";
import { playScene, setScene } from "./scene.ts";

const ROOT = join(import.meta.dir, "../..");
const BUN = [process.execPath, "--no-env-file", "--config=/dev/null", "--preload", `${ROOT}/test/support/release.ts`];

/**
 * The keeper restarts the listener at each line of its input. That input closes however this process ends, even by
 * SIGKILL, and the keeper then ends the listener and all the rest.
 */
const KEEPER = `while "$@" & read _; do kill -KILL $! 2>/dev/null; wait; done; kill -KILL $! 2>/dev/null; wait
for socket in "$HOME"/tmux-*/*; do tmux -S "$socket" kill-server; done 2>/dev/null; rm -rf "$HOME"`;

// On macOS, TMPDIR is too long for the sockets under it.
const home = realpathSync(mkdtempSync("/tmp/ovvi-dev-"));
const ovvi = `${home}/bin/ovvi`;
// Any other variable could lead to the person's own ovvi, herdr, tmux or desktop.
const env = { HOME: home, TMUX_TMPDIR: home, PATH: `${home}/bin:${process.env.PATH}`, SHELL: "/bin/sh" };

mkdirSync(`${home}/bin`);
const variables = Object.entries(env).map((pair) => shellWord(pair.join("=")));
const script = `#!/bin/sh
[ "$BUN_BE_BUN" ] && exec ${shellWord(process.execPath)} "$@"
[ "$HOME" = ${home} ] || exec env -i ${variables.join(" ")} ${ovvi} "$@"
exec ${[...BUN, `${ROOT}/src/main.ts`].map(shellWord).join(" ")} "$@"
`;
writeFileSync(ovvi, script, { mode: 0o755 });

// The system picks a port outside the range of a real window, which may be closed just now and want its port back.
const probe = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
mkdirSync(configFolder(env), { recursive: true });
writeFileSync(configPath(env), `window.port = ${probe.port}\n[[notifier]]\nrun = ["true"]\n`);
probe.stop();

const keeper = Bun.spawn(["sh", "-c", KEEPER, "sh", ...BUN, `${import.meta.dir}/listener.ts`], {
  stdio: ["pipe", "inherit", "inherit"],
  detached: true,
  env,
  cwd: ROOT,
  onExit: () => process.exit(),
});
// `bun --watch` would not see a file that is imported before it exists.
let restart: Timer | undefined;
watch(`${ROOT}/src`, { recursive: true }, (_, path) => {
  if (!path?.endsWith(".ts") || path.startsWith("web/")) return;
  clearTimeout(restart);
  restart = setTimeout(() => stopping.signal.aborted || keeper.stdin.write("\n"), SETTLE_MS);
});
const stopping = new AbortController();
function stop(): void {
  // The scene ends first, because a command that ran on would make its mailbox, and so the home, again.
  stopping.abort();
  keeper.stdin.end();
}
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);
// `bun run` cannot pass a SIGKILL on.
const parent = process.ppid;
setInterval(() => process.ppid === parent || stop(), 500);

try {
  setScene(env);
  let control = await connectControl(stateFolder(env));
  for (; !control; control = await connectControl(stateFolder(env))) await Bun.sleep(20);
  const { url } = await control.window.invite({});
  const forBrowser = await control.window.invite({});
  await playScene(env, stopping.signal);
  if (process.stdout.isTTY) {
    const config = new ConfigFile(configPath(env), console.error);
    // The browser is the person's own, so it gets their variables.
    const desktop = new Desktop(() => config.current(), { platform: process.platform, env: process.env });
    await openWindow(forBrowser, desktop, env);
  }
  console.log(`
  The window:     ${url}
  A new address:  ${ovvi} window --print
  Any command:    ${ovvi} notify "Tests pass"

  Edits under src/ show by themselves. Enter brings the made-up items back, and Ctrl+C stops.
`);
  for await (const _ of process.stdin) await playScene(env, stopping.signal);
} catch (error) {
  if (!stopping.signal.aborted) throw error;
}
