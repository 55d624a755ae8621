import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { type Herdr, startHerdr } from "../herdr/start.ts";
import { type Env, type Launch, Running } from "./process.ts";
import { LANG } from "./system.ts";
import { until } from "./wait.ts";

export const ROOT = join(import.meta.dir, "../..");
export const OVVI = process.env.OVVI_TEST_BINARY ?? join(ROOT, "dist/ovvi");

/** A user's home folder with no display and no herdr, and all that runs in it. Use it with `await using`. */
export class Home {
  // Not TMPDIR, which on macOS is too long for the sockets under it.
  readonly path = realpathSync(mkdtempSync("/tmp/ovvi-"));
  readonly env: Env = {
    HOME: this.path,
    // Otherwise a listener would find the tmux of whoever runs the tests.
    TMUX_TMPDIR: this.path,
    PATH: `${this.path}/.local/bin:/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin`,
    SHELL: "/bin/sh",
    LANG,
    // A Mac has a clipboard, notifications and a browser with no DISPLAY too.
    OVVI_NO_DESKTOP: "1",
  };
  private readonly endings: (() => unknown)[] = [];

  /** A new home whose listener serves the desk. */
  static async serving() {
    const home = new Home();
    await home.serve();
    return home;
  }

  at(relative: string) {
    return join(this.path, relative);
  }

  write(relative: string, contents: string | Uint8Array, mode?: number) {
    mkdirSync(dirname(this.at(relative)), { recursive: true });
    writeFileSync(this.at(relative), contents, { mode });
    return this.at(relative);
  }

  /** Empty when there is no such file. */
  read(relative: string) {
    return existsSync(this.at(relative)) ? readFileSync(this.at(relative), "utf8") : "";
  }

  list(relative: string) {
    return existsSync(this.at(relative)) ? readdirSync(this.at(relative)).sort() : [];
  }

  /** Puts a shell script on the PATH. */
  program(name: string, script: string) {
    return this.write(`.local/bin/${name}`, `#!/bin/sh\n${script}\n`, 0o755);
  }

  config(toml: string | Uint8Array) {
    return this.write(".config/ovvi/config.toml", toml);
  }

  /** Configures a clipboard that appends to `~/clipboard`, and a notifier that adds `title|body|source` to `~/notified`. */
  fileDesktop(settings = "") {
    this.program("to-clipboard", 'cat >> "$HOME/clipboard"');
    this.program("to-notified", `printf '%s|%s|%s\\n' "$1" "$2" "$3" >> "$HOME/notified"`);
    this.config(`${settings}
[[clipboard]]
run = ["to-clipboard"]
[[notifier]]
run = ["to-notified", "{title}", "{body}", "{source}"]
`);
  }

  /** What is in both mailboxes. */
  mail() {
    return [...this.list(".cache/ovvi/rpc"), ...this.list(".cache/ovvi/sandbox")].filter(
      (name) => !name.endsWith(".wake"),
    );
  }

  /** Starts any program here. It is stopped with the home. */
  spawn(argv: string[], launch: Launch = {}) {
    const running = new Running(argv, { cwd: this.path, ...launch, env: { ...this.env, ...launch.env } });
    this.defer(() => running.stop());
    return running;
  }

  run(argv: string[], launch: Launch = {}) {
    return new Running(argv, { cwd: this.path, ...launch, env: { ...this.env, ...launch.env } }).done;
  }

  ovvi(args: string[], launch?: Launch) {
    return this.run([OVVI, ...args], launch);
  }

  /** Starts a listener, and waits until it serves. */
  async serve(args = ["--desk"], launch?: Launch & { binary?: string }) {
    const listener = this.spawn([launch?.binary ?? OVVI, "serve", ...args], launch);
    await until(() => listener.stdout.includes("is listening") || listener.child.exitCode !== null, "the listener");
    if (listener.child.exitCode !== null) throw new Error(`the listener ended: ${(await listener.done).stderr}`);
    return listener;
  }

  /** The journal so far. */
  async journal(launch?: Launch) {
    const { stdout } = await this.ovvi(["log", "--json"], launch);
    return stdout.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
  }

  /** Starts herdr. A session with no space gets one, with the pane `w1:p1`. */
  async herdr(session?: string, env: Env = {}): Promise<HerdrHere> {
    const herdr = await startHerdr({ home: this.path, env: { ...this.env, ...env }, session });
    this.defer(() => herdr.stop());
    const { workspaces } = await herdr.call("workspace.list");
    if (workspaces.length === 0) await herdr.call("workspace.create", { cwd: this.path });
    const inPane = (pane = "w1:p1") => ({
      env: {
        HERDR_ENV: "1",
        HERDR_PANE_ID: pane,
        HERDR_SOCKET_PATH: herdr.socket,
        HERDR_BIN_PATH: herdr.bin,
        HERDR_SESSION: session,
      },
    });
    return { ...herdr, inPane };
  }

  /** Runs when the home is disposed of, the last one first. */
  defer(ending: () => unknown) {
    this.endings.unshift(ending);
  }

  async [Symbol.asyncDispose]() {
    for (const ending of this.endings.splice(0)) await ending();
    rmSync(this.path, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** `inPane()` gives the launch options of a process in that pane. */
export type HerdrHere = Herdr & { inPane(pane?: string): { env: Env } };
