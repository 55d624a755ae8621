import { pause } from "../async/abort.ts";
import { Turns } from "../async/semaphore.ts";
import type { Context } from "../commands/context.ts";
import type { Bell, Slot } from "../machine/contract.ts";
import type { Machine } from "../machine/machine.ts";
import { type Answer, errorAnswer } from "../protocol/answer.ts";
import { codeOf, messageOf, OvviError } from "../protocol/errors.ts";
import { DETACHED_LIFETIME_MS, YIELD_MS } from "../protocol/limits.ts";
import { agentOfFrom } from "../protocol/ring.ts";
import { shorten } from "../protocol/text.ts";
import type { Target } from "../session/asker.ts";
import type { Sessions } from "../session/sessions.ts";
import type { Station } from "./context.ts";
import { deadlineOf, isLate, isPatient, whileAwaited } from "./deadline.ts";
import { yields } from "./precedence.ts";
import { resume } from "./resume.ts";
import { findRinger } from "./ringer.ts";
import { type Performance, perform } from "./run-request.ts";
import type { Tokens } from "./tokens.ts";

const RUNNING_PER_MACHINE = 32;
/** Past this many, running and waiting, a request stays in the mailbox until the next rescan. */
const HELD_PER_MACHINE = 512;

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

  /** A request that outlasts its connection runs among the sessions of the next. Questions outlast the listener too. */
  moveTo(hearing: Hearing): void {
    this.newest = hearing;
    const { questions } = this.station.services;
    for (const question of questions.all().filter(({ machineId }) => machineId === this.machine.id)) {
      const slot = { mailbox: question.reply.mailbox, id: question.id };
      const start = performance.now();
      this.hold(slot, async () => this.finish(slot, question, await resume(question, questions, this.machine), start));
    }
  }

  holds({ mailbox, id }: Slot): boolean {
    return this.held.has(`${mailbox}/${id}`);
  }

  hear(bell: Bell, hearing: Hearing): void {
    if (this.held.size < HELD_PER_MACHINE) this.hold(bell, () => this.handle(bell, hearing));
  }

  async settled(): Promise<void> {
    await Promise.all(this.held.values());
  }

  private hold(slot: Slot, job: () => Promise<void>): void {
    if (this.holds(slot)) return;
    const key = `${slot.mailbox}/${slot.id}`;
    const handling = job()
      .catch((error: unknown) => this.station.warn(`${this.machine.name}: request ${slot.id}: ${messageOf(error)}`))
      .finally(() => this.held.delete(key));
    this.held.set(key, handling);
  }

  private async handle(bell: Bell, hearing: Hearing): Promise<void> {
    const { machine, station } = this;
    const slot = { mailbox: bell.mailbox, id: bell.id };
    const request = { ...slot, deadline: deadlineOf(bell), late: isLate(bell), patient: isPatient(bell) };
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
    const performed = await this.turns.take((stepAside) => {
      const waiting: Context["waiting"] = (job) => {
        stepAside();
        return whileAwaited(machine, slot, request.deadline, job);
      };
      return perform(taken, {
        ...station.services,
        sessions: (this.newest ?? hearing).sessions,
        asker,
        request,
        waiting,
      });
    });
    const place = { session: target.session.name, pane: target.pane.id };
    await this.finish({ ...slot, kept: bell.ring?.detached !== "left" }, place, performed, start);
  }

  private async finish(
    slot: Slot & { kept?: boolean },
    { session, pane }: { session: string; pane: string },
    { command, json, answer, error }: Performance,
    start: number,
  ): Promise<void> {
    this.station.record({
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
    const { questions } = this.station.services;
    if (command === "ask" && questions.get(slot.id)?.machineId === this.machine.id) questions.remove(slot.id);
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
        patience ??= AbortSignal.timeout(DETACHED_LIFETIME_MS);
        if (codeOf(error) !== "closed" || !(await this.machine.reachable(patience))) throw error;
      }
    }
  }
}
