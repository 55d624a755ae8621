import { existsSync, lutimesSync, renameSync } from "node:fs";
import { hostname } from "node:os";
import type { Home } from "./home.ts";
import { Result } from "./process.ts";
import { until } from "./wait.ts";

export const fields = (...words: string[]) => `${words.join("\0")}\0`;
export const requestOf = (...argv: string[]) => fields("ovvi-req", "1", "/", ...argv);
export const deskRing = (host = hostname()) => fields("ovvi-ring", "1", `host=${host}`, "pane=desk");

/** Makes a file, or a link itself, look that many seconds old. */
export function age(path: string, seconds: number) {
  const then = new Date(Date.now() - seconds * 1000);
  lutimesSync(path, then, then);
}

/** The files of one request, handled by hand, for a test that plays the client or the listener. */
export class Slot {
  constructor(
    private readonly home: Home,
    readonly mailbox = "rpc",
    readonly id: string = crypto.randomUUID(),
  ) {}

  /** Waits for a client's request. */
  static async posted(home: Home, mailbox = "rpc") {
    const name = await until(() => home.list(`.cache/ovvi/${mailbox}`).find((file) => file.endsWith(".req")));
    return new Slot(home, mailbox, name.slice(0, -".req".length));
  }

  path(ending: string) {
    return this.home.at(this.relative(ending));
  }

  read(ending: string) {
    return this.home.read(this.relative(ending));
  }

  write(ending: string, contents: string | Uint8Array) {
    this.home.write(this.relative(ending), contents);
    return this;
  }

  move(from: string, to: string) {
    renameSync(this.path(from), this.path(to));
    return this;
  }

  endings() {
    const names = this.home.list(`.cache/ovvi/${this.mailbox}`).filter((name) => name.startsWith(this.id));
    return names.map((name) => name.slice(this.id.length + 1));
  }

  /** Asks from the desk. */
  post(request: string | Uint8Array, ring = deskRing()) {
    return this.write("ring", ring).write("tmp", request).move("tmp", "req");
  }

  /** Takes the request and answers it. */
  reply(exit: string, out = "") {
    return this.move("req", "run").write("out", out).write("draft", exit).move("draft", "exit");
  }

  /** Waits until the listener is done with it. */
  async answer() {
    const isDone = () => !this.endings().some((ending) => ["req", "run", "in"].includes(ending));
    await until(() => existsSync(this.path("exit")) && isDone(), `the answer to ${this.id}`);
    const [code, ...stderr] = this.read("exit").split("\n");
    return new Result(Number(code), this.read("out"), stderr.join("\n"));
  }

  private relative(ending: string) {
    return `.cache/ovvi/${this.mailbox}/${this.id}.${ending}`;
  }
}
