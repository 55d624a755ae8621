import type { Messages } from "../agents/messages/messages.ts";
import { Changes } from "../async/changes.ts";
import type { PendingItems } from "../attention/pending-items.ts";
import type { Comment, Outcome } from "../comments/comment.ts";
import { scopeMachine } from "../comments/scope.ts";
import type { ReviewRecords, Sending } from "../store/reviews.ts";
import type { Writer } from "../store/writer.ts";
import type { Histories } from "./histories.ts";

const RETRY_MS = 5000;

interface Context {
  records: ReviewRecords;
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
      if (fate === "sent") this.settle(sending.round, "sent");
      else this.settle(sending.round, "failed", "That review had been answered elsewhere, or withdrawn.");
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

  /** Returns the state of each round that is on its way, or has failed and may still be on its machine. */
  unsettled(): Record<string, Outcome["state"]> {
    return Object.fromEntries([...this.sendings].map(([round, { outcome }]) => [round, outcome.state]));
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
    this.hints.announce();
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
  }

  private async follow(): Promise<void> {
    const { signal } = this.context;
    while (!signal.aborted) {
      const next = this.hints.next(signal, this.sendings.size > 0 ? RETRY_MS : undefined);
      const started = [...this.sendings.values()].filter(({ round }) => !this.starting.has(round));
      // A machine that is not connected is asked again later.
      await Promise.allSettled(started.map((sending) => this.look(sending)));
      await next;
    }
  }

  private async look(sending: Sending): Promise<void> {
    const { round, scope, outcome } = sending;
    if (outcome.state === "failed") {
      await (await this.histories.of(scope)).removeRound(round);
      return this.store(sending, true);
    }
    if (outcome.state !== "sending") return;
    const { how, id = "" } = outcome.delivery;
    if (how === "message") return this.lookAtMessage(sending, id);
    if (typeof this.context.pending.get(id)?.outcome !== "object")
      this.settle(round, "failed", "The listener stopped, or the review ended, before the agent had this.");
  }

  /** A delivered message is listed only for a moment, so the machine is asked about one that is not listed. */
  private async lookAtMessage({ round, scope }: Sending, id: string): Promise<void> {
    const listed = this.context.messages.outboxes.find({ machine: scopeMachine(scope), id });
    const state = listed?.state ?? (await this.histories.machineOf(scope).messages.state({ id }));
    if (state === "delivered") this.settle(round, "sent");
    else if (state === "unsure" || state === null)
      this.settle(round, "failed", `It may have arrived, so look at the agent first. ${listed?.why ?? ""}`.trim());
    else if (state === "returned" || state === "gone")
      this.settle(round, "failed", listed?.why ?? "It was taken back.");
  }
}
