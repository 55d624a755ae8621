import { Backoff } from "../../async/backoff.ts";
import { Changes } from "../../async/changes.ts";
import { messageOf } from "../../protocol/errors.ts";
import { oneLine, shorten } from "../../protocol/text.ts";
import { remoteApi } from "../../rpc/caller.ts";
import { RpcError } from "../../rpc/frames.ts";
import type { MachineRecord } from "../../store/machines.ts";
import { machineContract } from "../contract.ts";
import type { Machine } from "../machine.ts";
import { type DialContext, type DialProgress, dial } from "./dial.ts";
import { LinkFault, type LinkState } from "./fault.ts";
import type { Link } from "./link.ts";

const [SHORTEST_BACKOFF_MS, LONGEST_BACKOFF_MS] = [100, 30_000];
/** A link that held this long was sound, and the next fault starts the backoff afresh. */
const SOUND_MS = 5000;

/** Keeps one machine connected. Its `machine` stays the same through every redial. */
export class LinkKeeper {
  readonly machine: Machine;
  readonly changes = new Changes();
  state: LinkState = "connecting";
  /** Why the machine is not connected. It is undefined during a first try. */
  reason?: string;
  link?: Link;
  progress?: DialProgress;
  private readonly retries = new Changes();

  constructor(
    readonly record: MachineRecord,
    private readonly context: DialContext,
  ) {
    const keeper = this;
    this.machine = {
      ...remoteApi(machineContract, () => {
        if (!this.link) throw new RpcError("closed", `${record.name} is not connected`);
        return this.link.caller;
      }),
      id: record.id,
      remote: true,
      get name(): string {
        return record.name;
      },
      get roundTripMs(): number {
        return keeper.link?.roundTripMs ?? 0;
      },
      async reachable(signal: AbortSignal): Promise<boolean> {
        while (!keeper.link && !signal.aborted) await keeper.changes.next(signal);
        return !signal.aborted;
      },
    };
  }

  /** Dials until `signal` aborts. `serve` starts the use of each new link, and is told when that link has ended. */
  async keep(serve: (link: Link, ended: AbortSignal) => Promise<void>, signal: AbortSignal): Promise<void> {
    const backoff = new Backoff(SHORTEST_BACKOFF_MS, LONGEST_BACKOFF_MS);
    while (!signal.aborted) {
      try {
        const link = await dial(this.record, this.context, signal, (progress) => {
          this.progress = progress;
          this.changes.announce();
        });
        const start = performance.now();
        await this.hold(link, serve);
        if (performance.now() - start > SOUND_MS) backoff.reset();
      } catch (error) {
        this.enter(error instanceof LinkFault ? error.code : "connecting", messageOf(error));
      }
      const jittered = backoff.next() * (0.75 + Math.random() / 4);
      // Only a network fault is retried automatically, because endless login attempts get people banned.
      await this.retries.next(signal, this.state === "connecting" ? jittered : undefined);
    }
  }

  /** Yields the upload progress of the current attempt to connect, and throws if that attempt fails. */
  async *outcome(signal: AbortSignal): AsyncGenerator<DialProgress> {
    for await (const _ of this.changes.follow(signal)) {
      if (this.state === "connected") return;
      if (this.reason !== undefined) throw new LinkFault(this.state, this.reason);
      if (this.progress) yield this.progress;
    }
    throw new LinkFault("connecting", "it was interrupted");
  }

  /** Brings `state` up to date without waiting for the next heartbeat. */
  async refresh(): Promise<void> {
    const { link } = this;
    if (!link || (await link.check())) return;
    while (this.link === link) await this.changes.next();
  }

  /** Dials now, unless the machine is connected. */
  retry(): void {
    if (this.link) return;
    this.enter("connecting");
    this.retries.announce();
  }

  private async hold(link: Link, serve: (link: Link, ended: AbortSignal) => Promise<void>): Promise<void> {
    const ended = new AbortController();
    this.link = link;
    serve(link, ended.signal).then(
      () => ended.signal.aborted || this.enter("connected"),
      (error: unknown) => link.close(messageOf(error)),
    );
    const reason = await link.watch();
    this.link = undefined;
    ended.abort();
    this.enter("connecting", reason);
    await link.close(reason);
  }

  private enter(state: LinkState, reason?: string): void {
    this.state = state;
    this.reason = reason && shorten(oneLine(reason), 600);
    this.progress = undefined;
    this.changes.announce();
  }
}
