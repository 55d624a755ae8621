import { afterAll, beforeAll, expect } from "bun:test";
import { Home } from "./home.ts";
import { processes, type Running } from "./process.ts";
import { until } from "./wait.ts";

/** A home with a file desktop, whose listener reaches other machines. */
export class Laptop extends Home {
  listener!: Running;

  async listen() {
    this.fileDesktop();
    this.listener = await this.serve();
  }

  async add(name: string, via?: string) {
    const added = await this.ovvi(["machine", "add", name, ...(via ? ["--via", via] : [])]);
    expect(added).toMatchObject({ code: 0, stderr: "" });
  }

  async machine(name: string) {
    return (await this.ovvi(["machine", "list", "--json"])).json.find((entry: { name: string }) => entry.name === name);
  }

  /** How often the listener has said that the machine is connected. */
  connections(name: string) {
    return this.listener.stdout.split(` ${name}: connected\n`).length - 1;
  }

  connected(name: string, times: number) {
    return until(() => this.connections(name) >= times, `connection ${times} to ${name}`);
  }

  /** How often that text reached the clipboard. */
  copies(text: string) {
    return this.read("clipboard").split(text).length - 1;
  }

  async journalOf(name: string) {
    return (await this.journal()).filter(({ machine }) => machine === name);
  }

  /** The listener goes first, or it would dial hosts that are being removed. */
  override async [Symbol.asyncDispose]() {
    await this.listener?.stop();
    await super[Symbol.asyncDispose]();
  }
}

/** One listening laptop for all the tests of the enclosing file or `describe`. */
export function sharedLaptop() {
  const laptop = new Laptop();
  beforeAll(() => laptop.listen());
  afterAll(() => laptop[Symbol.asyncDispose]());
  return laptop;
}

/** The relays that run from that home. */
export function relaysOf(host: Home) {
  return processes().flatMap(({ pid, command }) =>
    command.startsWith(host.path) && command.includes(" relay ") ? pid : [],
  );
}
