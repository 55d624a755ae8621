import type { Home } from "./home.ts";
import { testIf } from "./needs.ts";
import { until } from "./wait.ts";

export const PROGRAM = process.env.OVVI_TEST_TMUX ?? Bun.which("tmux");

export const hasTmux = PROGRAM !== null;
export const tmuxTest = testIf(hasTmux, "tmux");

/** Starts a real tmux in that home, with the session `work`, whose window `first` has the pane `%0`. */
export async function startTmux(home: Home, { name = "default", command = "sh" } = {}) {
  // `~/tmux-calls` has a line for each time that ovvi runs it.
  home.program("tmux", `echo "$*" >> "$HOME/tmux-calls"; exec ${PROGRAM} "$@"`);
  async function run(...words: string[]) {
    const { code, stdout, stderr } = await home.run([PROGRAM as string, "-u", "-f", "/dev/null", "-L", name, ...words]);
    if (code !== 0) throw new Error(`tmux ${words.join(" ")}: ${stderr}`);
    return stdout.replace(/\n$/, "");
  }
  const size = ["-x", "80", "-y", "24"];
  const started = await run("new", "-dP", "-F", "#{socket_path},#{pid}", "-s", "work", "-n", "first", ...size, command);
  const [socket, pid] = started.split(",");
  const screen = (pane = "%0") => run("capture-pane", "-p", "-t", pane);
  async function stop() {
    await run("kill-server").catch(() => {});
    await until(async () => (await run("list-sessions").catch(String)).includes("no server"), "tmux to exit");
  }
  home.defer(stop);
  return {
    socket,
    pid: Number(pid),
    run,
    screen,
    stop,
    /** The environment of a process in that pane. It hides the test's own ancestors, which may be in a terminal. */
    inPane: (pane = "%0") => ({ TMUX: `${started},0`, TMUX_PANE: pane, OVVI_TERMINAL_PID: "0" }),
    shows: (text: string, pane = "%0") => until(async () => (await screen(pane)).includes(text), `${text} in ${pane}`),

    /** The person's own client, in a terminal of 100 by 30. */
    async attach() {
      const env = { ...home.env, TERM: "xterm-256color" };
      const terminal = { cols: 100, rows: 30, data() {} };
      const client = Bun.spawn([PROGRAM as string, "-S", socket, "attach", "-t", "work"], { env, terminal });
      home.defer(() => client.kill());
      await until(async () => (await run("list-clients", "-F", "#{client_width}")).includes("100"), "the client");
      return { type: (text: string) => client.terminal?.write(text) };
    },
  };
}
