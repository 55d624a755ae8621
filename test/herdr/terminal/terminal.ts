import { EventEmitter } from "node:events";
import type { Env } from "../paths.ts";
import { encodeKey } from "./keys.ts";
import { PaneProcesses } from "./processes.ts";
import { Screen, type Size } from "./screen.ts";
import { postWarden } from "./warden.ts";

export type Launch = { argv: string[]; cwd: string; env: Env; size: Size };
type Running = { pid: number; pty: Bun.Terminal; screen: Screen; drawn: Promise<unknown>; end(): Promise<unknown> };

const PROMPT_MS = 500;

/** A pane's process and screen. Neither exists until something needs it, so idle panes cost nothing. */
export class Terminal extends EventEmitter<{ change: []; title: []; exit: []; close: [] }> {
  title: string | undefined;
  size: Size;
  processes: PaneProcesses | undefined;
  private running: Running | undefined;
  private prompted: Promise<unknown> | undefined;
  private ended: Promise<unknown> | undefined;

  constructor(
    readonly id: string,
    private readonly launch: Launch,
  ) {
    super();
    this.setMaxListeners(0);
    this.size = launch.size;
  }

  get pid() {
    return this.running?.pid;
  }

  get screen() {
    return this.running?.screen;
  }

  get cwd() {
    return this.processes?.cwd ?? this.launch.cwd;
  }

  get foregroundCwd() {
    return this.processes?.foregroundCwd ?? this.cwd;
  }

  start(): Running {
    if (this.running) return this.running;
    const { argv, cwd, env } = this.launch;
    const screen = new Screen(this.size);
    const firstOutput = Promise.withResolvers<void>();
    const data = (_: unknown, bytes: Uint8Array) =>
      screen.xterm.write(bytes.slice(), () => {
        this.processes?.forget();
        firstOutput.resolve();
        this.emit("change");
      });
    const child = Bun.spawn(argv, { cwd, env, terminal: { ...this.size, data } });
    this.processes = new PaneProcesses(child.pid);
    const pty = child.terminal as Bun.Terminal;
    screen.xterm.onData((answer) => pty.closed || pty.write(answer));
    screen.xterm.onTitleChange((title) => this.retitle(title.trim() || undefined));
    child.exited.then(() => this.ended || this.emit("exit"));
    const drawn = Promise.race([firstOutput.promise, Bun.sleep(PROMPT_MS)]);
    this.running = { pid: child.pid, pty, screen, drawn, end: postWarden(child.pid) };
    return this.running;
  }

  /** Starts a dormant shell and waits for its prompt, so that it seems to have run all along. */
  async wake(): Promise<Running> {
    const dormant = !this.running;
    const running = this.start();
    if (dormant) this.prompted = running.drawn;
    await this.prompted;
    return running;
  }

  private retitle(title: string | undefined) {
    if (title === this.title) return;
    this.title = title;
    this.emit("title");
  }

  write(input: string | Uint8Array) {
    if (!this.ended) this.running?.pty.write(input);
  }

  /** Text as a paste, then named keys. An unknown key is refused before anything is sent. */
  type(text: string, keys: string[] = []) {
    const modes = this.screen?.xterm.modes;
    const pasted = text && modes?.bracketedPasteMode ? `\x1b[200~${text}\x1b[201~` : text;
    this.write(pasted + keys.map((key) => encodeKey(key, modes?.applicationCursorKeysMode ?? false)).join(""));
  }

  resize({ cols, rows }: Size) {
    this.size = { cols, rows };
    if (this.ended) return;
    this.screen?.xterm.resize(cols, rows);
    this.running?.pty.resize(cols, rows);
    this.emit("change");
  }

  /** Negative counts go back into history. */
  scroll(lines: number) {
    this.screen?.xterm.scrollLines(lines);
    this.emit("change");
  }

  get scrollback() {
    const { baseY = 0, viewportY = 0 } = this.screen?.xterm.buffer.active ?? {};
    return { offset_from_bottom: baseY - viewportY, max_offset_from_bottom: baseY, viewport_rows: this.size.rows };
  }

  close(): Promise<unknown> {
    if (this.ended) return this.ended;
    this.running?.pty.close();
    this.ended = this.running?.end() ?? Promise.resolve();
    this.emit("close");
    return this.ended;
  }
}
