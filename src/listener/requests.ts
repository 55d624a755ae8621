import { pause } from "../async/abort.ts";
import { Semaphore } from "../async/semaphore.ts";
import type { RequestEvent, Slot } from "../machine/contract.ts";
import type { Machine } from "../machine/machine.ts";
import { type Answer, errorAnswer } from "../protocol/answer.ts";
import { codeOf, messageOf, OvviError } from "../protocol/errors.ts";
import { DETACHED_LIFETIME_MS, YIELD_MS } from "../protocol/limits.ts";
import { agentOfFrom } from "../protocol/ring.ts";
import { shorten } from "../protocol/text.ts";
import type { Sessions } from "../session/sessions.ts";
import type { ListenerContext } from "./context.ts";
import { timingOf } from "./deadline.ts";
import { yields } from "./precedence.ts";
import { resume } from "./resume.ts";
import { type Outcome, runRequest } from "./run-request.ts";

const RUNNING_PER_MACHINE = 32;
/** Past this many, running and waiting, a request stays in the mailbox until the next rescan. */
const HELD_PER_MACHINE = 512;

/** One connection's view of a machine. */
export interface Connection {
  sessions: Sessions;
  signal: AbortSignal;
}

/** Sees each request of one machine through: who asks, the take, the run, the answer. */
export class Requests {
  private readonly held = new Map<string, Promise<void>>();
  private readonly running = new Semaphore(RUNNING_PER_MACHINE);
  /** The ids of those that an earlier listener left waiting for the person, and that are in the mailbox again. */
  private readonly putBack = new Set<string>();
  private newest?: Connection;

  constructor(
    private readonly machine: Machine,
    private readonly listener: ListenerContext,
  ) {}

  /** A request that outlasts its connection runs among the sessions of the next. Pending items outlast the listener too. */
  moveTo(connection: Connection): void {
    this.newest = connection;
    const { pending } = this.listener.services;
    for (const item of pending.all().filter(({ machineId }) => machineId === this.machine.id)) {
      const start = performance.now();
      this.hold(item.request, async () => {
        const outcome = await resume(item, pending, this.machine);
        if (outcome) await this.finish(item.request, item, outcome, start);
        else this.putBack.add(item.request.id);
      });
    }
  }

  holds({ mailbox, id }: Slot): boolean {
    return this.held.has(`${mailbox}/${id}`);
  }

  receive(event: RequestEvent, connection: Connection): void {
    if (this.held.size < HELD_PER_MACHINE) this.hold(event, () => this.handle(event, connection));
  }

  async settled(): Promise<void> {
    await Promise.all(this.held.values());
  }

  private hold(slot: Slot, job: () => Promise<void>): void {
    if (this.holds(slot)) return;
    const key = `${slot.mailbox}/${slot.id}`;
    const handling = job()
      .catch((error: unknown) => this.listener.warn(`${this.machine.name}: request ${slot.id}: ${messageOf(error)}`))
      .finally(() => this.held.delete(key));
    this.held.set(key, handling);
  }

  private async handle(event: RequestEvent, connection: Connection): Promise<void> {
    const { machine, listener } = this;
    const slot = { mailbox: event.mailbox, id: event.id };
    const timing = timingOf(event);
    const confined = event.mailbox === "sandbox";
    const { mustDeliver } = timing;
    const target = await connection.sessions.findAsker({ id: event.id, ring: event.ring, confined, mustDeliver });
    if (!target) return;
    if (yields(event, target.session, listener)) await pause(YIELD_MS, connection.signal);
    if (connection.signal.aborted) return;
    const ticket = machine.remote ? crypto.randomUUID() : undefined;
    const taken = await this.acrossRedials(() => machine.mailbox.take({ ...slot, ticket }));
    if (!taken) return;

    const start = performance.now();
    const from = event.ring?.from;
    const asker = {
      ...target,
      machine,
      from,
      agent: target.pane.agent ?? agentOfFrom(from),
      confined,
    };
    const resumed = this.putBack.delete(slot.id);
    const outcome = await this.running.run((stepAside) => {
      const { sessions } = this.newest ?? connection;
      return runRequest(taken, { slot, asker, timing, sessions, stepAside, resumed }, listener.services);
    });
    const place = { session: target.session.name, pane: target.pane.id };
    await this.finish({ ...slot, kept: event.ring?.detached !== "left" }, place, outcome, start);
  }

  private async finish(
    slot: Slot & { kept?: boolean },
    { session, pane }: { session: string; pane: string },
    { command, json, answer, error }: Outcome,
    start: number,
  ): Promise<void> {
    this.listener.record({
      id: slot.id,
      machine: this.machine.name,
      session,
      pane,
      command: shorten(command, 40),
      outcome: error?.code ?? "ok",
      message: error ? shorten(error.message, 300) : null,
      ms: Math.round((performance.now() - start) * 10) / 10,
    });
    await this.deliver(slot, answer, json);
    this.listener.services.pending.forget(this.machine.id, slot);
  }

  private async deliver(slot: Slot, answer: Answer, json: boolean): Promise<void> {
    try {
      await this.acrossRedials(() => this.machine.mailbox.answer({ ...slot, answer }));
    } catch (error) {
      // On a nearly full disk a short answer can fit where the real one did not.
      const excuse = new OvviError(
        "failed",
        `the command ran, but its answer could not be written: ${messageOf(error)}`,
      );
      await this.machine.mailbox.answer({ ...slot, answer: errorAnswer(excuse, json) }).catch(() => {});
      throw excuse;
    }
  }

  /** For a call that is safe to repeat, so that a link that drops only delays it. */
  private async acrossRedials<Result>(call: () => Promise<Result>): Promise<Result> {
    let deadline: AbortSignal | undefined;
    for (;;) {
      try {
        return await call();
      } catch (error) {
        deadline ??= AbortSignal.timeout(DETACHED_LIFETIME_MS);
        if (codeOf(error) !== "closed" || !(await this.machine.reachable(deadline))) throw error;
      }
    }
  }
}
