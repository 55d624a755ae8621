import { pause } from "../async/abort.ts";
import { Backoff } from "../async/backoff.ts";
import { PENDING_KINDS, type PendingItem } from "../attention/kinds/table.ts";
import type { ItemFile } from "../machine/agents.ts";
import type { Slot } from "../machine/contract.ts";
import type { Machine } from "../machine/machine.ts";
import { errorAnswer } from "../protocol/answer.ts";
import { codeOf, messageOf, OvviError } from "../protocol/errors.ts";
import type { ListenerContext } from "./context.ts";
import { journalEntry } from "./journal-line.ts";
import { failure, type Outcome, success } from "./run-request.ts";
import { tellOfUnsent } from "./unsent-comments.ts";

const [FIRST_RETRY_MS, SLOWEST_RETRY_MS] = [100, 5000];
const LOOK_MS = 1000;

/** Turns the person's answer into what the caller gets. */
export type Reply = (answer: unknown) => Outcome;

interface Served {
  ending: AbortController;
  /** What to leave on the machine, if this listener must. A permission is left there by its own hook. */
  file?: ItemFile;
  /** Whether the machine is known to have the item. */
  posted: boolean;
  /** The machine has not taken the answer, which came after another or after the caller had gone. */
  late?: boolean;
}

/** One machine's questions, permissions and reviews. They stay open on the machine, and any listener can end them. */
export class OpenItems {
  private readonly served = new Map<string, Served>();

  constructor(
    private readonly machine: Machine,
    private readonly listener: ListenerContext,
  ) {}

  /** Returns the items of this machine that the listener has, with an outcome or without. */
  known(): PendingItem[] {
    const all = this.listener.services.pending.all();
    return all.filter(({ machineId, kind }) => machineId === this.machine.id && PENDING_KINDS[kind].shared);
  }

  find({ mailbox, id }: Slot): PendingItem | undefined {
    return this.known().find(({ request }) => request.id === id && request.mailbox === mailbox);
  }

  /** Shows an item whose request this listener took, and leaves it on the machine for every listener. */
  leave(item: PendingItem, origin: Pick<ItemFile, "ring" | "vouched">): void {
    this.listener.services.pending.add(item);
    this.keep(item, origin);
  }

  /** Follows an item that the machine lists. */
  follow(item: PendingItem, reply?: Reply): void {
    this.serve(item, reply).posted = true;
  }

  /** Ends an item that the machine lacks, or puts it back if its request still waits, as after an upgrade from 0.2.0. */
  keep(item: PendingItem, origin?: Pick<ItemFile, "ring" | "vouched">): void {
    const served = this.serve(item);
    const { kind, payload, request } = item;
    const { mailbox, command, json } = request;
    if (kind !== "permission") served.file ??= { mailbox, kind, payload, command, json, vouched: false, ...origin };
    served.posted = false;
    void this.persist(item, () => this.post(item, served)).then((open) => open === false && this.ended(item));
  }

  /** The item is no longer on the machine. One that the person has answered here stays, to learn whose answer won. */
  private ended({ id }: PendingItem): void {
    this.listener.services.pending.removeWhere((item) => item.id === id && !item.outcome);
  }

  /** Ends an item for which nobody waits any more, or which this listener cannot show. */
  refuse(slot: Slot, error: OvviError): void {
    const item = this.find(slot);
    if (item) {
      this.serve(item).ending.abort(error);
      return;
    }
    const { items } = this.machine;
    items
      .settle({ ...slot, answer: errorAnswer(error, false) })
      .then(() => items.forget(slot))
      .catch(() => {});
  }

  private serve(item: PendingItem, reply?: Reply): Served {
    const known = this.served.get(item.id);
    if (known) return known;
    const served: Served = { ending: new AbortController(), posted: false };
    this.served.set(item.id, served);
    void this.expire(item, served.ending);
    this.deliver(item, served, reply)
      .catch((error: unknown) => this.listener.warn(`${this.machine.name}: request ${item.id}: ${messageOf(error)}`))
      .finally(() => {
        served.ending.abort();
        this.served.delete(item.id);
      });
    return served;
  }

  /** The loop reads the clock, because one long timer would stand still while a laptop sleeps. */
  private async expire({ deadline }: PendingItem, ending: AbortController): Promise<void> {
    const signal = AbortSignal.any([ending.signal, this.listener.stopping]);
    while (await pause(Math.max(0, Math.min(LOOK_MS, deadline - Date.now())), signal))
      if (Date.now() >= deadline) ending.abort();
  }

  private async deliver(item: PendingItem, served: Served, reply?: Reply): Promise<void> {
    const { machine, listener } = this;
    const { pending } = listener.services;
    const { id, request, kind } = item;
    const { printed } = PENDING_KINDS[kind];
    const outcome = await pending
      .answerTo(item, served.ending.signal)
      .then((answer) => {
        if (printed) return success(request, printed(answer, item));
        if (reply) return reply(answer);
        throw new OvviError("failed", "the request has ended");
      })
      .catch((error: unknown) => failure(request, error));
    if (outcome.error?.code === "timeout" && !listener.stopping.aborted)
      tellOfUnsent(item, listener.services).catch((error: unknown) => listener.warn(messageOf(error)));
    const slot = { mailbox: request.mailbox, id: request.id };
    const won = await this.persist(item, async () => {
      if (!served.posted) await this.post(item, served);
      const isFirst = !served.late && (await machine.items.settle({ ...slot, answer: outcome.answer }));
      if (item.kind !== "question") return isFirst;
      if (isFirst && outcome.error?.code === "timeout") await listener.services.missed.keep(machine, item);
      return isFirst || (!outcome.error && this.sendLate(item, served));
    });
    if (won === undefined || listener.stopping.aborted) return;
    // A permission that is answered in the terminal ends many times a day.
    const routine = kind === "permission" && outcome.error?.code === "timeout";
    if (won && !routine && !listener.isRecorded(request.id))
      listener.record(journalEntry(request.id, machine, item, outcome, Date.now() - Date.parse(item.time)));
    const last = pending.get(id);
    if (!pending.report(id, won ? "sent" : "lost") && !won && last) this.tellOfLoss(last);
    pending.removeWhere((other) => other.id === id);
    if (won) await machine.items.forget(slot).catch(() => {});
  }

  /** Sends an answer as a message if its caller had stopped waiting, and returns whether it did. */
  private async sendLate(item: PendingItem<"question">, served: Served): Promise<boolean> {
    const { missed, pending } = this.listener.services;
    served.late = true;
    // A refusal takes the item only if no other answer has.
    const answer = errorAnswer(new OvviError("timeout", PENDING_KINDS.question.refusals.timeout), item.request.json);
    if (!(await this.machine.items.settle({ mailbox: item.request.mailbox, id: item.request.id, answer })))
      return false;
    const { outcome } = pending.get(item.id) ?? item;
    try {
      await missed.send(item, typeof outcome === "object" ? String(outcome.answer) : "", item.agentId ?? "");
      return true;
    } catch {
      await missed.keep(this.machine, item);
      return false;
    }
  }

  private async post({ request }: PendingItem, served: Served): Promise<boolean> {
    const open = served.file !== undefined && (await this.machine.items.post({ id: request.id, file: served.file }));
    served.posted ||= open;
    return open;
  }

  /** Repeats a call until the machine takes it, through a full disk or a dead link. Gives up if the item goes. */
  private async persist<Result>({ id }: PendingItem, call: () => Promise<Result>): Promise<Result | undefined> {
    const { services, stopping } = this.listener;
    const backoff = new Backoff(FIRST_RETRY_MS, SLOWEST_RETRY_MS);
    while (services.pending.get(id) && !stopping.aborted) {
      try {
        return await call();
      } catch (error) {
        services.pending.report(id, "kept");
        await pause(backoff.next(), stopping);
        if (codeOf(error) === "closed") await this.machine.reachable(stopping);
      }
    }
    return undefined;
  }

  /** An answer that was kept for later has come too late. The person's words go to the inbox, so they are not lost. */
  private tellOfLoss(item: PendingItem): void {
    const { id, kind, payload, outcome, machineId, machine, session, pane, agent, confined, source } = item;
    if (typeof outcome !== "object") return;
    const { answer } = outcome;
    const words = PENDING_KINDS[kind].printed?.(answer, item).text ?? Object.values(answer as object).join(": ");
    const sender = { machineId, machine, session, pane, agent, confined, source };
    const title = "Your answer came too late, and was not delivered";
    const body = `You answered: ${words}\nTo: ${PENDING_KINDS[kind].describe(payload).body}`;
    this.listener.services.notifier
      .send({ reason: "fault", sender, key: id, at: { machine: machineId, session, pane }, title, body })
      .catch((error: unknown) => this.listener.warn(messageOf(error)));
  }
}
