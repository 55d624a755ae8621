import { Semaphore } from "../../src/async/semaphore.ts";
import { descendantsOf, processes } from "../../test/support/process.ts";
import { startTmux } from "../../test/support/tmux.ts";
import { until } from "../../test/support/wait.ts";
import type { Agents } from "./agents.ts";
import type { Callers, Run } from "./callers.ts";
import { fillDisk } from "./disks.ts";
import type { Ledger } from "./ledger.ts";
import { type Fault, tokenOf } from "./plan.ts";
import type { Viewer } from "./viewer.ts";
import { DEADLINE_MS, type Listener, MAILBOX, REMOTES, type Site, type World } from "./world.ts";

const RELAY = /^\S*\/ovvi[^\s/]* relay \w/;
const SSH = /^\S*\/ssh /;
/** Calls fail at once on a full mailbox, so a longer time would only use up the plan. */
const LONGEST_FULL_MS = 1000;
/** A listener that stops waits for a stalled link, and then gives its ssh some seconds to end. */
const STOP_MS = 5000;

/** A window shows what its listener knows within this time. */
const NOTICING_MS = 300;

type Process = ReturnType<typeof processes>[number];

interface Victim {
  listener?: Listener;
  site?: Site;
  token?: string;
}

export interface Targets {
  world: World;
  callers: Callers;
  agents: Agents;
  viewers: readonly Viewer[];
}

function draw<Item>(items: readonly Item[], { lot }: Fault): Item {
  return items[lot % items.length] as Item;
}

/** False for a process that has just ended. */
function signal(pid: number, name: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

/** Strikes the storm's own processes and their descendants, and brings back what nothing else would. */
export class Faults {
  private readonly pending = new Set<Promise<unknown>>();
  private readonly turns = new Map<object, Semaphore>();

  constructor(
    private readonly targets: Targets,
    private readonly ledger: Ledger,
    private readonly slackMs: number,
  ) {}

  strike(faults: Fault[]): void {
    for (const fault of faults) this.track(fault, this.inflict(fault));
  }

  async over(): Promise<void> {
    while (this.pending.size > 0) await Promise.all(this.pending);
  }

  private track({ kind }: Fault, work: Promise<unknown>): void {
    const tracked: Promise<unknown> = work
      .catch((error: unknown) => this.ledger.find("crash", `${kind}: ${error}`))
      .finally(() => this.pending.delete(tracked));
    this.pending.add(tracked);
  }

  private async inflict(fault: Fault): Promise<void> {
    const { world, callers, agents } = this.targets;
    const listener = draw(world.listeners, fault);
    const site = draw(world.sites, fault);
    const client: Run | undefined = draw([...callers.live], fault);
    const onListener = (job: () => Promise<unknown>): Promise<void> =>
      this.inTurn(listener, () => this.enter(fault, { listener }, job));
    const onSite = (job: () => Promise<unknown>): Promise<void> =>
      this.inTurn(site, () => this.enter(fault, { site }, job));
    const freezeListener = (): Promise<void> => this.freeze((name) => listener.process.child.kill(name), fault);
    switch (fault.kind) {
      case "kill client":
      case "freeze client":
        if (!client) return;
        return this.enter(fault, { token: tokenOf(client.step) }, () => this.strikeClient(client, fault));
      case "kill listener":
      case "restart listener":
        return onListener(async () => {
          await (fault.kind === "kill listener" ? listener.process.stop("SIGKILL") : this.stopCleanly(listener));
          await listener.start();
        });
      case "freeze listener":
        return onListener(freezeListener);
      case "sleep listener":
        // They sleep in turn, so that the other carries on.
        return this.inTurn(world, () =>
          onListener(async () => {
            listener.asleep = true;
            await freezeListener();
            listener.asleep = false;
          }),
        );
      case "kill herdr":
        return onSite(async () => {
          await site.herdr.kill();
          site.herdr = await site.home.herdr();
        });
      case "freeze herdr":
        return onSite(() => this.freeze((name) => signal(site.herdr.pid, name), fault));
      case "kill tmux":
        return onSite(async () => {
          signal(site.tmux.pid, "SIGKILL");
          await site.tmux.stop();
          site.tmux = await startTmux(site.home);
        });
      case "freeze tmux":
        return onSite(() => this.freeze((name) => signal(site.tmux.pid, name), fault));
      case "kill agent":
        return onSite(() => agents.replace(draw(agents.on(site), fault)));
      case "fill mailbox":
        return onSite(() => fillDisk(site.home.at(MAILBOX), Math.min(fault.ms, LONGEST_FULL_MS)));
      case "fill store":
        return onListener(() => fillDisk(listener.state, fault.ms));
      default:
        return this.strikeLink(fault);
    }
  }

  /** Does the harm, and enters it once the listener that it struck sees its machines again. */
  private async enter(fault: Fault, { listener, site, token }: Victim, job: () => Promise<unknown>): Promise<void> {
    const began = Date.now();
    await job();
    const ended = Date.now();
    const viewer = this.targets.viewers.find((one) => one.listener === listener);
    const mending = async (): Promise<void> => {
      if (listener && !listener.asleep) await listener.tryLinks();
      if (viewer) await Bun.sleep(NOTICING_MS);
      // Later faults can keep a link down for longer. One that never comes back is found at the end.
      await until(() => viewer?.sees(site?.name) ?? true, "the links", DEADLINE_MS).catch(() => {});
      const names = [listener?.name ?? null, site?.name ?? null, token ?? null];
      this.ledger.add("faults", fault.kind, ...names, began, ended, Date.now());
    };
    this.track(fault, mending());
  }

  private async strikeClient(client: Run, fault: Fault): Promise<void> {
    if (fault.kind === "kill client") {
      client.killed = true;
      return client.process.child.kill("SIGKILL");
    }
    client.frozenMs += fault.ms;
    await this.freeze((name) => client.process.child.kill(name), fault);
  }

  private async strikeLink(fault: Fault): Promise<void> {
    const { pid, command, ...victim } = await until(() => this.linkProcess(fault), "a victim", DEADLINE_MS);
    await this.enter(fault, victim, async () => {
      if (fault.kind === "kill relay" || fault.kind === "cut link") return signal(pid, "SIGKILL");
      signal(pid, "SIGSTOP");
      await Bun.sleep(fault.ms);
      // Its listener may have ended it meanwhile, and its id be another's by now.
      return processes().some((other) => other.pid === pid && other.command === command) && signal(pid, "SIGCONT");
    });
  }

  private async stopCleanly({ name, process: { child } }: Listener): Promise<void> {
    child.kill("SIGTERM");
    const bound = setTimeout(() => child.kill("SIGKILL"), STOP_MS + this.slackMs);
    const code = await child.exited;
    clearTimeout(bound);
    if (code !== 0) this.ledger.find("crash", `the ${name} listener did not stop cleanly: exit ${code}`);
  }

  private async freeze(send: (name: NodeJS.Signals) => unknown, { ms }: Fault): Promise<void> {
    send("SIGSTOP");
    await Bun.sleep(ms);
    send("SIGCONT");
  }

  /** Draws one link's relay or ssh. A relay's command names its host's home, and ssh's names the host. */
  private linkProcess(fault: Fault): (Process & Victim) | undefined {
    const { listeners, sites } = this.targets.world;
    const [pattern, table] = [fault.kind.endsWith("relay") ? RELAY : SSH, processes()];
    const hosts = sites.filter(({ name }) => REMOTES.includes(name));
    const victims = listeners.flatMap((listener) =>
      descendantsOf(listener.process.pid, table).flatMap((child) => {
        const { command } = child;
        const site = hosts.find(({ name, home }) => command.startsWith(home.path) || command.includes(` ${name} `));
        return site && pattern.test(command) ? { ...child, listener, site } : [];
      }),
    );
    return draw(victims, fault);
  }

  private inTurn(victim: object, job: () => Promise<void>): Promise<void> {
    const turns = this.turns.get(victim) ?? new Semaphore(1);
    this.turns.set(victim, turns);
    return turns.run(job);
  }
}
