import { isSameAgent } from "../agents/identity.ts";
import type { Messages } from "../agents/messages/messages.ts";
import { Changes } from "../async/changes.ts";
import type { PendingItems } from "../attention/pending-items.ts";
import type { Comment, Outcome } from "../comments/comment.ts";
import { scopeMachine } from "../comments/scope.ts";
import { isAtRest } from "../protocol/agent-state.ts";
import { DETACHED_LIFETIME_MS } from "../protocol/limits.ts";
import type { FileState } from "../protocol/message.ts";
import type { Drafts } from "../store/drafts.ts";
import type { ReviewRecords, Sending } from "../store/reviews.ts";
import type { Writer } from "../store/writer.ts";
import type { Histories } from "./histories.ts";
import { addToNote, takeFromNote } from "./notes.ts";
import { askerOf } from "./scopes.ts";

/** A round is looked at again after a tenth of the time that it has taken so far, within these bounds. */
const [SOONEST_MS, LATEST_MS] = [20, 5000];
/** A command that waits collects its verdict within this time. */
const COLLECTING_MS = 500;
/** An agent that is at rest and has not collected its verdict by then has stopped waiting for it. */
const REMINDING_MS = 2000;

interface Context {
  records: ReviewRecords;
  drafts: Drafts;
  writer: Writer;
  pending: PendingItems;
  messages: Messages;
  signal: AbortSignal;
}

/** Follows each round until its agent has it. If the agent never gets it, its comments are unsent again. */
export class Deliveries {
  readonly changes = new Changes();
  private readonly sendings: Map<string, Sending>;
  /** The rounds whose answer or message is yet to be made, so that its absence means nothing. */
  private readonly starting = new Set<string>();
  /** The failed rounds that have left their machine, and wait only for the store. */
  private readonly removed = new WeakSet<Sending>();
  /** The rounds that their machine has marked as not heard. */
  private readonly marked = new WeakSet<Sending>();
  private readonly hints = new Changes();

  constructor(
    private readonly context: Context,
    private readonly histories: Histories,
  ) {
    const { records, pending, messages, signal } = context;
    this.sendings = new Map(records.sendings().map((sending) => [sending.round, sending]));
    pending.onFate((id, fate) => {
      const sending = this.underWay().find(({ outcome }) => outcome.delivery.id === id);
      if (!sending || this.starting.has(sending.round) || fate === "kept") return;
      if (fate === "lost")
        this.settle(sending.round, "failed", "That review had been answered elsewhere, or withdrawn.");
      else if (sending.asked) this.store({ ...sending, outcome: { ...sending.outcome, isPlaced: true } });
      else this.settle(sending.round, "sent");
    });
    for (const { changes } of [pending, messages]) changes.listen(() => this.hints.announce(), signal);
    void this.follow();
  }

  /** Returns the comments that no round has taken, or whose round has failed. */
  unsent(scope: string): Comment[] {
    const taken = [...this.sendings.values()].filter((one) => one.scope === scope && one.outcome.state !== "failed");
    const carried = new Set(taken.flatMap(({ comments }) => comments.map((comment) => JSON.stringify(comment))));
    const all = this.context.records.comments(scope);
    return carried.size > 0 ? all.filter((comment) => !carried.has(JSON.stringify(comment))) : all;
  }

  outcome(scope: string): Outcome | undefined {
    const stored = this.context.records.outcome(scope);
    const held = [...this.sendings.values()].findLast((sending) => sending.scope === scope)?.outcome;
    return held && held.time >= (stored?.time ?? 0) ? held : stored;
  }

  /** Returns the outcome once a waiting command has had the time to collect its verdict. */
  async outcomeSoon(scope: string): Promise<Outcome | undefined> {
    for await (const _ of this.changes.follow(AbortSignal.timeout(COLLECTING_MS))) {
      const { state, isPlaced } = this.outcome(scope) ?? {};
      if (state !== "sending" || !isPlaced) break;
    }
    return this.outcome(scope);
  }

  /** Returns the state of each round that is on its way, or has failed and may still be on its machine. */
  unsettled(): Record<string, Outcome["state"]> {
    // A verdict that was not collected stays as a round, because it still says what the person has seen.
    const open = [...this.sendings.values()].filter(({ outcome }) => outcome.state !== "failed" || !outcome.isPlaced);
    return Object.fromEntries(open.map(({ round, outcome }) => [round, outcome.state]));
  }

  /**
   * Records a round before `start` keeps it on its machine and hands it on. If `start` throws, the round has failed.
   * `start` calls `answered` in the same moment as it answers an item, whose fate is the round's from then on.
   */
  async begin(sending: Sending, start: (answered: () => void) => Promise<void>): Promise<void> {
    this.starting.add(sending.round);
    this.store(sending);
    try {
      await start(() => this.starting.delete(sending.round));
    } catch (error) {
      this.settle(sending.round, "failed");
      throw error;
    } finally {
      this.starting.delete(sending.round);
      this.hints.announce();
    }
    if (sending.outcome.delivery.how === "copy") this.settle(sending.round, "sent");
  }

  private underWay(): Sending[] {
    return [...this.sendings.values()].filter(({ outcome }) => outcome.state === "sending");
  }

  private settle(round: string, state: "sent" | "failed", why?: string): void {
    const sending = this.sendings.get(round);
    if (sending?.outcome.state !== "sending") return;
    this.store({ ...sending, outcome: { ...sending.outcome, state, why } }, state === "sent");
    const { drafts, writer } = this.context;
    // The page empties the note's box once a round has begun well.
    if (state === "failed" && !this.starting.has(round))
      void writer.write(`the note of ${round}`, () => addToNote(drafts, sending.scope, sending.note));
  }

  /** The sending stays in memory until the store has it, so that a full disk does not make sent comments look unsent. */
  private store(sending: Sending, isOver = false): void {
    const { records, writer } = this.context;
    this.sendings.set(sending.round, sending);
    void writer.write(`the round ${sending.round}`, () => {
      records.putSending(sending, isOver);
      if (isOver) this.sendings.delete(sending.round);
    });
    this.changes.announce();
    this.hints.announce();
  }

  private async follow(): Promise<void> {
    const { signal } = this.context;
    while (!signal.aborted) {
      const ages = [...this.sendings.values()].map(({ outcome }) => Date.now() - outcome.time);
      const ms = Math.max(SOONEST_MS, Math.min(LATEST_MS, Math.min(...ages) / 10));
      const next = this.hints.next(signal, ages.length > 0 ? ms : undefined);
      const started = [...this.sendings.values()].filter(({ round }) => !this.starting.has(round));
      // A machine that is not connected is asked again later.
      await Promise.allSettled(started.map((sending) => this.look(sending)));
      await next;
    }
  }

  private async look(sending: Sending): Promise<void> {
    const { round, scope, outcome } = sending;
    if (this.removed.has(sending) || outcome.state === "sent") return;
    if (outcome.state === "failed" && outcome.isPlaced) return this.lookAtUnheard(sending);
    if (outcome.state === "failed") {
      await (await this.histories.of(scope)).removeRound(round);
      return this.forget(sending);
    }
    const { how, id = "" } = outcome.delivery;
    if (how === "message") return this.lookAtMessage(sending, id);
    if (outcome.isPlaced) return this.lookAtAnswer(sending);
    if (typeof this.context.pending.get(id)?.outcome !== "object")
      this.settle(round, "failed", "The listener stopped, or the review ended, before the agent had this.");
  }

  /** A review outlasts its command, so a verdict can lie in the mailbox with nobody to collect it. */
  private async lookAtAnswer(sending: Sending): Promise<void> {
    const { round, scope, outcome, asked } = sending;
    const { messages, pending } = this.context;
    if (!asked) return;
    const machine = this.histories.machineOf(scope);
    const age = Date.now() - outcome.time;
    if (!(await machine.mailbox.uncollected(asked)) && age < DETACHED_LIFETIME_MS) {
      if (asked.message) await machine.messages.move({ id: asked.message, from: ["waiting", "held"], state: "gone" });
      return this.settle(round, "sent");
    }
    const repeat = asked.message && (await this.stateOf(scope, asked.message));
    if (repeat === "delivered") return this.settle(round, "sent");
    if (repeat === "waiting" || repeat === "held" || repeat === "handed") return;
    const agent = messages.agents().find(({ id, state }) => id === asked.by.agentId && state !== "ended");
    const isRead = messages.outboxes.listens(machine.id) !== undefined;
    const waiting = pending.open().filter((item) => item.kind === "review");
    if (waiting.some((item) => item.payload.scope === scope && isSameAgent(askerOf(item), asked.by)))
      return this.settle(round, "failed", "The agent asked again without collecting that verdict.");
    if (age >= DETACHED_LIFETIME_MS || (asked.by.agentId && isRead && !agent))
      return this.settle(round, "failed", "The agent has gone without collecting the verdict.");
    if (!agent || asked.message || age < REMINDING_MS || !isAtRest(agent.state)) return;
    const message = crypto.randomUUID();
    this.store({ ...sending, asked: { ...asked, message } });
    await messages.send({ id: message, agent: agent.id, text: outcome.text });
  }

  /** A verdict that was given up on stays in the mailbox, where the agent may yet collect it. */
  private async lookAtUnheard(sending: Sending): Promise<void> {
    const { round, scope, outcome, asked, note } = sending;
    const history = await this.histories.of(scope);
    const isCurrent = asked && Date.now() - outcome.time < DETACHED_LIFETIME_MS;
    if (isCurrent && !(await this.histories.machineOf(scope).mailbox.uncollected(asked))) {
      await history.setHeard(round, true);
      takeFromNote(this.context.drafts, scope, note);
      return this.store({ ...sending, outcome: { ...outcome, state: "sent", why: undefined } }, true);
    }
    if (!this.marked.has(sending)) await history.setHeard(round, false);
    this.marked.add(sending);
    if (!isCurrent) this.forget(sending);
  }

  private forget(sending: Sending): void {
    this.removed.add(sending);
    this.store(sending, true);
  }

  private async lookAtMessage({ round, scope }: Sending, id: string): Promise<void> {
    const state = await this.stateOf(scope, id);
    const why = this.context.messages.outboxes.find({ machine: scopeMachine(scope), id })?.why;
    if (state === "delivered") this.settle(round, "sent");
    else if (state === "unsure" || state === null)
      this.settle(round, "failed", `It may have arrived, so look at the agent first. ${why ?? ""}`.trim());
    else if (state === "returned" || state === "gone") this.settle(round, "failed", why ?? "It was taken back.");
  }

  /** A delivered message is listed only for a moment, so the machine is asked about one that is not listed. */
  private async stateOf(scope: string, id: string): Promise<FileState | null> {
    const listed = this.context.messages.outboxes.find({ machine: scopeMachine(scope), id });
    return listed?.state ?? this.histories.machineOf(scope).messages.state({ id });
  }
}
