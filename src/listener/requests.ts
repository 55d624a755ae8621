import type { Context } from "../commands/context.ts";
import type { Bell, Slot } from "../machine/contract.ts";
import type { Machine } from "../machine/machine.ts";
import { type Answer, errorAnswer } from "../protocol/answer.ts";
import { codeOf, messageOf, OvviError } from "../protocol/errors.ts";
import { SWEEP_AGE_MS, YIELD_MS } from "../protocol/limits.ts";
import { agentOfFrom } from "../protocol/ring.ts";
import { shorten } from "../protocol/text.ts";
import { pause } from "../rpc/abort.ts";
import { Turns } from "../rpc/turns.ts";
import type { Target } from "../session/asker.ts";
import type { Sessions } from "../session/sessions.ts";
import { whileAwaited } from "./patience.ts";
import { perform } from "./perform.ts";
import { yields } from "./precedence.ts";
import { findRinger } from "./ringer.ts";
import type { Station } from "./station.ts";
import type { Tokens } from "./tokens.ts";

export const RUNNING_PER_MACHINE = 32;
/** Past this many, running and waiting, a request stays in the mailbox until the next rescan. */
export const HELD_PER_MACHINE = 512;

/** One connection's view of a machine. */
export interface Hearing {
  sessions: Sessions;
  tokens: Tokens;
  signal: AbortSignal;
}

/** Sees each request of one machine through: who asks, the take, the run, the answer. */
export class Requests {
  private readonly held = new Map<string, Promise<void>>();
  private readonly turns = new Turns(RUNNING_PER_MACHINE);
  private newest?: Hearing;

  constructor(
    private readonly machine: Machine,
    private readonly station: Station,
  ) {}

  /** A request that outlasts its connection runs among the sessions of the next. */
  moveTo(hearing: Hearing): void {
    this.newest = hearing;
  }

  holds({ mailbox, id }: Slot): boolean {
    return this.held.has(`${mailbox}/${id}`);
  }

  hear(bell: Bell, hearing: Hearing): void {
    if (this.holds(bell) || this.held.size >= HELD_PER_MACHINE) return;
    const key = `${bell.mailbox}/${bell.id}`;
    const handling = this.handle(bell, hearing)
      .catch((error: unknown) => this.station.warn(`${this.machine.name}: request ${bell.id}: ${messageOf(error)}`))
      .finally(() => this.held.delete(key));
    this.held.set(key, handling);
  }

  async settled(): Promise<void> {
    await Promise.all(this.held.values());
  }

  private async handle(bell: Bell, hearing: Hearing): Promise<void> {
    const { machine, station } = this;
    const slot = { mailbox: bell.mailbox, id: bell.id };
    const target = await this.findAsker(bell, hearing);
    if (!target) return;
    if (yields(bell, target.session, station)) await pause(YIELD_MS, hearing.signal);
    if (hearing.signal.aborted) return;
    const ticket = machine.remote ? crypto.randomUUID() : undefined;
    const taken = await this.acrossRedials(() => machine.mailbox.take({ ...slot, ticket }));
    if (!taken) return;

    const start = performance.now();
    const from = bell.ring?.from;
    const asker = {
      ...target,
      machine,
      from,
      agent: target.pane.agent ?? agentOfFrom(from),
      confined: bell.mailbox === "sandbox",
    };
    const { command, json, answer, error } = await this.turns.take((stepAside) => {
      const waiting: Context["waiting"] = (job) => {
        stepAside();
        return whileAwaited(machine, bell, job);
      };
      return perform(taken, { ...station.services, sessions: (this.newest ?? hearing).sessions, asker, waiting });
    });
    station.record({
      id: bell.id,
      machine: machine.name,
      session: target.session.name,
      pane: target.pane.id,
      command: shorten(command, 40),
      outcome: error?.code ?? "ok",
      message: error ? shorten(error.message, 300) : null,
      ms: Math.round((performance.now() - start) * 10) / 10,
    });
    await this.deliver(slot, answer, json);
  }

  private async findAsker(bell: Bell, { sessions, tokens, signal }: Hearing): Promise<Target | undefined> {
    const carrier = tokens.carrier(bell.id);
    if (carrier) return carrier;
    return bell.ring
      ? findRinger(bell.ring, bell, sessions, this.station.desk)
      : tokens.find(bell.id, sessions, signal);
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
    let patience: AbortSignal | undefined;
    for (;;) {
      try {
        return await call();
      } catch (error) {
        patience ??= AbortSignal.timeout(SWEEP_AGE_MS);
        if (codeOf(error) !== "closed" || !(await this.machine.reachable(patience))) throw error;
      }
    }
  }
}
