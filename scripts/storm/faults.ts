import { Semaphore } from "../../src/async/semaphore.ts";
import { descendantsOf, processes } from "../../test/support/process.ts";
import { startTmux } from "../../test/support/tmux.ts";
import { until } from "../../test/support/wait.ts";
import type { Callers, Run } from "./callers.ts";
import { fillDisk } from "./disks.ts";
import type { Ledger } from "./ledger.ts";
import type { Fault } from "./plan.ts";
import { DEADLINE_MS, type Listener, MAILBOX, type World } from "./world.ts";

const RELAY = /^\S*\/ovvi[^\s/]* relay \w/;
const SSH = /^\S*\/ssh /;
/** Calls fail at once on a full mailbox, so a longer time would only use up the plan. */
const LONGEST_FULL_MS = 1000;
/** A listener that stops waits for a stalled link, and then gives its ssh some seconds to end. */
const STOP_MS = 5000;

type Process = ReturnType<typeof processes>[number];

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
    private readonly world: World,
    private readonly callers: Callers,
    private readonly ledger: Ledger,
    private readonly slackMs: number,
  ) {}

  strike(faults: Fault[]): void {
    for (const fault of faults) {
      const { kind } = fault;
      const began = Date.now();
      const victim = kind.endsWith("listener") || kind === "fill store" ? this.world.listeners : this.world.sites;
      const name = /client|relay|link/.test(kind) ? null : draw<{ name: string }>(victim, fault).name;
      const striking: Promise<unknown> = this.inflict(fault)
        .then(
          () => this.ledger.add("faults", kind, name, began, Date.now()),
          (error: unknown) => this.ledger.find("crash", `${kind}: ${error}`),
        )
        .finally(() => this.pending.delete(striking));
      this.pending.add(striking);
    }
  }

  async over(): Promise<void> {
    await Promise.all(this.pending);
  }

  private async inflict(fault: Fault): Promise<void> {
    const listener = draw(this.world.listeners, fault);
    const site = draw(this.world.sites, fault);
    const client: Run | undefined = draw([...this.callers.live], fault);
    switch (fault.kind) {
      case "kill client":
        if (client) client.killed = true;
        return client?.process.child.kill("SIGKILL");
      case "freeze client":
        if (!client) return;
        client.frozenMs += fault.ms;
        return this.freeze((name) => client.process.child.kill(name), fault);
      case "kill listener":
      case "restart listener":
        return this.inTurn(listener, async () => {
          await (fault.kind === "kill listener" ? listener.process.stop("SIGKILL") : this.stopCleanly(listener));
          await listener.start();
        });
      case "freeze listener":
        return this.inTurn(listener, () => this.freeze((name) => listener.process.child.kill(name), fault));
      case "kill herdr":
        return this.inTurn(site, async () => {
          await site.herdr.kill();
          site.herdr = await site.home.herdr();
        });
      case "freeze herdr":
        return this.inTurn(site, () => this.freeze((name) => signal(site.herdr.pid, name), fault));
      case "kill tmux":
        return this.inTurn(site, async () => {
          signal(site.tmux.pid, "SIGKILL");
          await site.tmux.stop();
          site.tmux = await startTmux(site.home);
        });
      case "freeze tmux":
        return this.inTurn(site, () => this.freeze((name) => signal(site.tmux.pid, name), fault));
      case "fill mailbox":
        return this.inTurn(site, () => fillDisk(site.home.at(MAILBOX), Math.min(fault.ms, LONGEST_FULL_MS)));
      case "fill store":
        return this.inTurn(listener, () => fillDisk(listener.state, fault.ms));
      case "kill relay":
      case "cut link":
        return void (await this.signalDescendant(fault, "SIGKILL"));
      case "freeze relay":
      case "stall link": {
        const { pid, command } = await this.signalDescendant(fault, "SIGSTOP");
        await Bun.sleep(fault.ms);
        // Its listener may have ended it meanwhile, and its id be another's by now.
        if (processes().some((other) => other.pid === pid && other.command === command)) signal(pid, "SIGCONT");
      }
    }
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

  private async signalDescendant(fault: Fault, name: NodeJS.Signals): Promise<Process> {
    const pattern = fault.kind.endsWith("relay") ? RELAY : SSH;
    const attempt = (): Process | undefined => {
      const table = processes();
      const victims = this.world.listeners
        .flatMap((listener) => descendantsOf(listener.process.pid, table))
        .filter(({ command }) => pattern.test(command));
      const victim = draw(victims, fault);
      return victim && signal(victim.pid, name) ? victim : undefined;
    };
    return until(attempt, "a victim", DEADLINE_MS);
  }

  private inTurn(victim: object, job: () => Promise<void>): Promise<void> {
    const turns = this.turns.get(victim) ?? new Semaphore(1);
    this.turns.set(victim, turns);
    return turns.run(job);
  }
}
