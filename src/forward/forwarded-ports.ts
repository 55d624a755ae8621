import type { Socket } from "node:net";
import { onAbort } from "../async/abort.ts";
import { Changes } from "../async/changes.ts";
import { Semaphore } from "../async/semaphore.ts";
import type { Machine } from "../machine/machine.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import type { PortRecords } from "../store/ports.ts";
import { bindLoopback, refuseIfPortInUse } from "./bind.ts";
import { joinToPort } from "./carry.ts";
import { OtherPeople } from "./other-people.ts";
import { sharesLoopback } from "./shared-loopback.ts";

/** Both limits are per machine. Each connection is an open call on the machine's link, which has other work too. */
const [MAX_PORTS, MAX_CONNECTIONS] = [100, 1024];

export interface ForwardedPort {
  machine: string;
  port: number;
  /** A `stopped` port is still approved. A `blocked` port could not be opened again after a restart. */
  state: "open" | "stopped" | "blocked";
  /** Why the port is blocked. */
  reason?: string;
  /** When the port closes by itself, in milliseconds since 1970. */
  until?: number;
}

interface Binding {
  machine: Machine;
  /** Whether the machine shares our loopback. Binding would then loop the port to itself and block its server. */
  shared: boolean;
  stop: AbortController;
  lapse?: { until: number; timer: ReturnType<typeof setTimeout> };
}

/** The ports of this computer's loopback that lead to the same ports of remote machines. */
export class ForwardedPorts {
  readonly changes = new Changes();
  private readonly bindings = new Map<number, Binding>();
  private readonly faults = new Map<string, string>();
  private readonly connections = new Map<string, number>();
  private readonly others = new OtherPeople();
  private readonly lock = new Semaphore(1);

  constructor(
    private readonly records: PortRecords,
    private readonly stopping: AbortSignal,
  ) {
    onAbort(stopping, () => {
      for (const { stop } of this.bindings.values()) stop.abort();
    });
  }

  /** Returns the machine's ports, sorted by number. */
  of(machine: string): ForwardedPort[] {
    const ports = new Map<number, ForwardedPort>();
    for (const { port, wanted } of this.records.of(machine)) {
      const reason = wanted ? this.faults.get(`${machine} ${port}`) : undefined;
      ports.set(port, { machine, port, state: reason ? "blocked" : "stopped", reason });
    }
    for (const [port, binding] of this.bindings)
      if (binding.machine.id === machine)
        ports.set(port, { machine, port, state: "open", until: binding.lapse?.until });
    return [...ports.values()].sort((a, b) => a.port - b.port);
  }

  leadsTo(machine: string, port: number): boolean {
    return this.bindings.get(port)?.machine.id === machine;
  }

  isApproved(machine: string, port: number): boolean {
    return this.records.of(machine).some((record) => record.port === port);
  }

  /** Throws what `open` would, as far as that can be known without binding the port. */
  async check(machine: Machine, ports: readonly number[]): Promise<void> {
    const shared = ports.length > 0 && (await this.isShared(machine));
    for (const port of ports) await this.checkOne(machine, port, shared);
  }

  /**
   * Opens a port that the person has approved, now or earlier. The approval is remembered, unless `forMs` limits it.
   * Nothing happens for the listener's own machine.
   */
  async open(machine: Machine, port: number, { forMs }: { forMs?: number } = {}): Promise<void> {
    if (!machine.remote) return;
    const shared = await this.isShared(machine);
    await this.lock.run(async () => {
      await this.checkOne(machine, port, shared);
      const earlier = this.bindings.get(port);
      if (earlier && !earlier.lapse) return;
      const binding = earlier ?? (await this.bind(machine, port, shared));
      clearTimeout(binding.lapse?.timer);
      binding.lapse = undefined;
      if (forMs === undefined) this.records.save({ machine: machine.id, port, wanted: true });
      else binding.lapse = { until: Date.now() + forMs, timer: setTimeout(() => this.stop(machine.id, port), forMs) };
      this.changes.announce();
    });
  }

  /** Opens all the ports. If one fails, it closes those that were not open before. */
  async openAll(machine: Machine, ports: readonly number[], limit?: { forMs?: number }): Promise<void> {
    const fresh = ports.filter((port) => !this.bindings.has(port));
    try {
      for (const port of ports) await this.open(machine, port, limit);
    } catch (error) {
      for (const port of fresh) this.stop(machine.id, port);
      throw error;
    }
  }

  /** Opens the ports that were open when the listener last ran. */
  async resume(machine: Machine, warn: (message: string) => void): Promise<void> {
    for (const { port } of this.records.of(machine.id).filter(({ wanted }) => wanted)) {
      await this.open(machine, port).catch((error: unknown) => {
        warn(`${machine.name}: not forwarded: ${messageOf(error)}`);
        this.faults.set(`${machine.id} ${port}`, messageOf(error));
        this.changes.announce();
      });
    }
  }

  /** Runs for each new link, as only a connected machine shows whose loopback it has, and a container's may change. */
  async reconsider(machine: Machine, warn: (message: string) => void): Promise<void> {
    if (this.of(machine.id).length === 0) return;
    const shared = await this.isShared(machine);
    const outdated = await this.lock.run(async () => {
      const bindings = [...this.bindings.values()].filter(
        (one) => one.machine.id === machine.id && one.shared !== shared,
      );
      for (const { stop } of bindings) stop.abort();
      return bindings.length > 0;
    });
    if (outdated || shared) await this.resume(machine, warn);
    this.changes.announce();
  }

  /** Closes the port and its connections, and keeps the approval. */
  stop(machine: string, port: number): void {
    if (this.leadsTo(machine, port)) this.bindings.get(port)?.stop.abort();
    if (this.isApproved(machine, port)) this.records.save({ machine, port, wanted: false });
    this.faults.delete(`${machine} ${port}`);
    this.changes.announce();
  }

  /** Stops the port and forgets its approval, so that the machine needs a new click to open it again. */
  withdraw(machine: string, port: number): void {
    this.records.remove(machine, port);
    this.stop(machine, port);
  }

  /** Uses the last known answer for a disconnected machine, or else its saved ports would be bound at each start. */
  private async isShared(machine: Machine): Promise<boolean> {
    const [before, now] = [this.records.sharesLoopback(machine.id), await sharesLoopback(machine)];
    if (now !== undefined && now !== before) this.records.setSharesLoopback(machine.id, now);
    return now ?? before;
  }

  private async checkOne(machine: Machine, port: number, shared: boolean): Promise<void> {
    const holder = this.bindings.get(port)?.machine;
    if (holder?.id === machine.id) return;
    if (holder) throw new OvviError("failed", `port ${port} is in use: it leads to ${holder.name}`);
    if (!this.isApproved(machine.id, port) && this.of(machine.id).length >= MAX_PORTS)
      throw new OvviError("failed", `a machine has at most ${MAX_PORTS} ports; remove some in the window's sidebar`);
    if (!shared) await refuseIfPortInUse(port);
  }

  private async bind(machine: Machine, port: number, shared: boolean): Promise<Binding> {
    const binding: Binding = { machine, shared, stop: new AbortController() };
    const { signal } = binding.stop;
    const close = shared
      ? undefined
      : await bindLoopback(port, (socket) => void this.accept(socket, machine, port, signal));
    this.bindings.set(port, binding);
    onAbort(signal, () => {
      close?.();
      clearTimeout(binding.lapse?.timer);
      this.bindings.delete(port);
    });
    if (this.stopping.aborted) binding.stop.abort();
    return binding;
  }

  private async accept(socket: Socket, machine: Machine, port: number, signal: AbortSignal): Promise<void> {
    const count = (): number => this.connections.get(machine.id) ?? 0;
    if (count() >= MAX_CONNECTIONS) return void socket.resetAndDestroy();
    this.connections.set(machine.id, count() + 1);
    await joinToPort(socket, machine, port, this.others, signal);
    this.connections.set(machine.id, count() - 1);
  }
}
