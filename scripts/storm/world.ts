import { type HerdrHere, Home, OVVI } from "../../test/support/home.ts";
import { type Pass, pair } from "../../test/support/paired-window.ts";
import type { Launch, Running } from "../../test/support/process.ts";
import { sshHost } from "../../test/support/ssh.ts";
import { startTmux } from "../../test/support/tmux.ts";
import { until } from "../../test/support/wait.ts";
import { mountDisk } from "./disks.ts";
import { startLoopback } from "./loopbacks.ts";
import { makeRepository } from "./reviews.ts";

const LOCAL = "local";
export const REMOTES = ["east", "west"];
export const LISTENERS = ["first", "second"];
export const NOTES = 8;
export const DEADLINE_MS = 60_000;
/** How long anything may take to arrive once the faults have ended and the links are back. */
export const SETTLE_MS = 30_000;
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

/** A port that the person forwards from one listener to one host. */
export interface Forward {
  listener: string;
  site: string;
  port: number;
}

/** What this process may do, beyond what any user may. */
export interface Privileges {
  /** It may mount the disks that it fills. */
  smallDisks?: boolean;
  /** It may give each host a loopback of its own. */
  ownLoopbacks?: boolean;
}

/** One listener's state folder, and each process that has served it. */
export class Listener {
  readonly lives: Running[] = [];
  readonly launch: Launch;
  readonly state: string;
  pass: Pass = { port: 0, credential: "" };
  asleep = false;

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
    const life = this.laptop.spawn([OVVI, "serve", "--desk"], this.launch);
    // The recorder empties what each life has printed, so it must not have this one yet.
    const hasSpoken = (): boolean => life.stdout.includes("is listening") || life.child.exitCode !== null;
    await until(hasSpoken, "the listener", DEADLINE_MS).finally(() => this.lives.push(life));
    if (life.child.exitCode !== null) throw new Error(`the listener ended with ${life.child.exitCode}`);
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

  /** Has the listener try each link, so that it knows of one that was cut. */
  async tryLinks(): Promise<void> {
    await this.laptop.ovvi(["machine", "list"], this.launch);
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
  readonly listeners = LISTENERS.map((name) => new Listener(name, this.laptop));
  /** To forward. They lie below those that the system hands out, so that no other program comes to hold one. */
  readonly ports = Array.from({ length: PORTS }, (_, at) => 20_000 + (process.pid % 1000) * PORTS + at).filter(isFree);
  /** Agents ask for these, and the person always declines. */
  readonly refusedPorts = this.ports.slice(LISTENERS.length * REMOTES.length);
  forwards: Forward[] = [];
  sites: Site[] = [];

  async build({ smallDisks, ownLoopbacks }: Privileges): Promise<void> {
    this.laptop.fileDesktop();
    const homes: [string, Home][] = [[LOCAL, this.laptop]];
    for (const name of REMOTES) {
      // Each host serves every port, so a forward that leads to the wrong one gets an answer.
      const loopback = ownLoopbacks ? await startLoopback(name, this.ports) : undefined;
      this.laptop.defer(() => loopback?.server.stop());
      homes.push([name, await sshHost(this.laptop, name, { through: loopback?.through })]);
    }
    const routes = ownLoopbacks ? LISTENERS.flatMap((listener) => REMOTES.map((site) => ({ listener, site }))) : [];
    this.forwards = routes.map((route, at) => ({ ...route, port: this.ports[at] as number }));
    for (const [, home] of homes) {
      for (let note = 0; note < NOTES; note++) home.write(`${note}.md`, `# ${note}\n`);
      makeRepository(home);
    }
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
