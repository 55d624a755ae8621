import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { LANG } from "../../support/system.ts";
import { until } from "../../support/wait.ts";
import { OFFLINE_CONFIG, startHerdr } from "../start.ts";

function collectLines(input: Readable) {
  const lines: ReturnType<typeof JSON.parse>[] = [];
  createInterface({ input })
    .on("line", (line) => lines.push(JSON.parse(line)))
    .on("error", () => input.destroy());
  return lines;
}

/** A fresh server in a home of its own, holding the one pane `w1:p1`. */
export async function openBench({ session, config }: { session?: string; config?: string } = {}) {
  const home = realpathSync(mkdtempSync("/tmp/herdr-"));
  const env = { HOME: home, PATH: `${home}/.local/bin:/usr/bin:/bin`, SHELL: "/bin/sh", LANG };
  if (config) {
    await Bun.write(`${home}/.config/herdr/config.toml`, `${config}\n${OFFLINE_CONFIG}`);
  }
  const cleanups: (() => void)[] = [];

  const bench = {
    home,
    herdr: await startHerdr({ home, env, session }),

    call: (method: string, params?: object) => bench.herdr.call(method, params),

    /** The code of the error that a call must end in. */
    refusal: (method: string, params?: object) =>
      bench.call(method, params).then(
        () => "no error",
        (error) => error.code,
      ),

    pane: async (pane_id: string) => (await bench.call("pane.get", { pane_id })).pane,

    split: async (target_pane_id: string, more = {}) =>
      (await bench.call("pane.split", { target_pane_id, direction: "right", ...more })).pane.pane_id,

    /** Runs a script in a new tab and returns its pane's id. */
    run: async (script: string, label?: string) =>
      (await bench.call("layout.apply", { root: { type: "pane", label, command: ["sh", "-c", script] } })).layout.root
        .pane_id,

    mark: (tokens: object, more = {}) =>
      bench.call("pane.report_metadata", { pane_id: "w1:p1", source: "test", tokens, ...more }),

    shows: (pane_id: string, expected: string) =>
      until(async () => {
        const { text } = (await bench.call("pane.read", { pane_id, source: "visible" })).read;
        return text.includes(expected) && text;
      }),

    /** The events so far, in a list that grows. */
    async subscribe(...topics: (string | object)[]) {
      const subscriptions = topics.map((type) => (typeof type === "string" ? { type } : type));
      const socket = connect(bench.herdr.socket);
      cleanups.push(() => socket.destroy());
      socket.write(`${JSON.stringify({ id: "s", method: "events.subscribe", params: { subscriptions } })}\n`);
      const lines = collectLines(socket);
      await until(() => lines.shift());
      return lines;
    },

    async cli(args: string[], moreEnv = {}) {
      const child = Bun.spawn([bench.herdr.bin, ...args], { env: { ...env, ...moreEnv }, stderr: "pipe" });
      const [stdout, stderr, exit] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
      return { stdout, stderr, exit };
    },

    /** Resolves once the stream has printed its first line. */
    async stream(...args: string[]) {
      const child = Bun.spawn([bench.herdr.bin, "terminal", "session", ...args], {
        env,
        stdio: ["pipe", "pipe", "pipe"],
      });
      cleanups.push(() => child.kill());
      const lines = collectLines(Readable.from(child.stdout));
      await until(() => lines[0]);
      return {
        child,
        lines,
        send: (command: object) => child.stdin.write(`${JSON.stringify(command)}\n`),
        ending: async () => [(await until(() => lines.find((line) => line.reason))).reason, await child.exited],
      };
    },

    async restart() {
      await bench.herdr.stop();
      bench.herdr = await startHerdr({ home, env, session });
    },

    async [Symbol.asyncDispose]() {
      for (const cleanup of cleanups) cleanup();
      await bench.herdr.stop();
      rmSync(home, { recursive: true, force: true });
    },
  };
  await bench.call("workspace.create", { cwd: home });
  return bench;
}
