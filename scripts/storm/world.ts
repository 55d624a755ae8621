import { type HerdrHere, Home } from "../../test/support/home.ts";
import { type Pass, pair } from "../../test/support/paired-window.ts";
import type { Launch, Running } from "../../test/support/process.ts";
import { sshHost } from "../../test/support/ssh.ts";
import { startTmux } from "../../test/support/tmux.ts";
import { until } from "../../test/support/wait.ts";
import { mountDisk } from "./disks.ts";

const LOCAL = "local";
const REMOTES = ["east", "west"];
export const NOTES = 8;
export const DEADLINE_MS = 60_000;
export const MAILBOX = ".cache/ovvi/rpc";
const PORTS = 8;

export function siteName(machine: unknown): string {
  return REMOTES.find((name) => name === machine) ?? LOCAL;
}

export function isFree(port: number): boolean {
  try {
    Bun.listen({ hostname: "127.0.0.1", port, socket: { data() {} } }).stop(true);
    return true;
  } catch {
    return false;
  }
}

export interface Site {
  name: string;
  home: Home;
  herdr: HerdrHere;
  tmux: Awaited<ReturnType<typeof startTmux>>;
}

/** One listener's state folder, and each process that has served it. */
export class Listener {
  readonly lives: Running[] = [];
  readonly launch: Launch;
  readonly state: string;
  pass: Pass = { port: 0, credential: "" };

  constructor(
    readonly name: string,
    private readonly laptop: Home,
  ) {
    this.launch = { env: { XDG_STATE_HOME: laptop.at(name) } };
    this.state = laptop.at(`${name}/ovvi`);
  }

  get process(): Running {
    return this.lives.at(-1) as Running;
  }

  async start(): Promise<void> {
    this.lives.push(await this.laptop.serve(["--desk"], this.launch));
  }

  /** Adds the machines, and pairs a window. */
  async settle(): Promise<void> {
    await this.start();
    [this.pass] = await Promise.all([
      pair(this.laptop, this.launch),
      ...REMOTES.map((name) => this.verb("machine", "add", name)),
    ]);
  }

  async connected(): Promise<void> {
    const states = async (): Promise<{ state: string }[]> => JSON.parse(await this.verb("machine", "list", "--json"));
    const whole = async (): Promise<boolean> => (await states()).every(({ state }) => state === "connected");
    await until(whole, `the links of the ${this.name} listener`, DEADLINE_MS);
  }

  private async verb(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.laptop.ovvi(args, this.launch);
    if (code !== 0) throw new Error(`ovvi ${args.join(" ")} exited ${code}: ${stderr}`);
    return stdout;
  }
}

/** A laptop with two listeners, and two hosts that both reach by ssh. Each of the three runs herdr and tmux. */
export class World {
  readonly laptop = new Home();
  readonly listeners = ["first", "second"].map((name) => new Listener(name, this.laptop));
  /** To forward. They lie below those that the system hands out, so that no other program comes to hold one. */
  readonly ports = Array.from({ length: PORTS }, (_, at) => 20_000 + (process.pid % 1000) * PORTS + at).filter(isFree);
  sites: Site[] = [];

  async build(smallDisks = false): Promise<void> {
    this.laptop.fileDesktop();
    const homes: [string, Home][] = [[LOCAL, this.laptop]];
    for (const name of REMOTES) homes.push([name, await sshHost(this.laptop, name)]);
    for (const [, home] of homes) for (let note = 0; note < NOTES; note++) home.write(`${note}.md`, `# ${note}\n`);
    if (smallDisks) {
      for (const [, home] of homes) home.defer(await mountDisk(home.at(MAILBOX)));
      for (const { state } of this.listeners) this.laptop.defer(await mountDisk(state));
    }
    this.sites = await Promise.all(
      homes.map(async ([name, home]) => ({ name, home, herdr: await home.herdr(), tmux: await startTmux(home) })),
    );
    await Promise.all(this.listeners.map((listener) => listener.settle()));
  }

  async stopListeners(): Promise<void> {
    await Promise.all(this.listeners.map(({ lives }) => lives.at(-1)?.stop()));
  }

  /** The listeners go first, or they would dial hosts that are being removed. */
  async [Symbol.asyncDispose](): Promise<void> {
    await this.stopListeners();
    await this.laptop[Symbol.asyncDispose]();
  }
}
