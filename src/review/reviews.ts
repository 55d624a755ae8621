import { openerOf } from "../agents/identity.ts";
import { recipientOf } from "../agents/messages/recipient.ts";
import type { Decision } from "../attention/kinds/permission.ts";
import { type Review, type Reviewed, reviewText } from "../attention/kinds/review.ts";
import type { PendingItem } from "../attention/kinds/table.ts";
import type { PendingItems } from "../attention/pending-items.ts";
import type { CardPlacer } from "../cards/card-placer.ts";
import { builtInKind } from "../cards/kinds.ts";
import type { CardLabel } from "../cards/label.ts";
import { readText } from "../cards/read-text.ts";
import type { Comment, Delivery, Round, Verdict } from "../comments/comment.ts";
import { ownScopeOf, PLAN, scopeMachine, scopeOf } from "../comments/scope.ts";
import type { Machine } from "../machine/machine.ts";
import { codeOf, OvviError } from "../protocol/errors.ts";
import { DESK } from "../protocol/pane.ts";
import type { Asker } from "../session/asker.ts";
import type { ReviewRecords } from "../store/reviews.ts";
import type { Writer } from "../store/writer.ts";
import { type DeliveryContext, deliver, type Recipients, recipientsOf } from "./deliver.ts";
import { ReviewCards } from "./review-cards.ts";
import { sentComments } from "./sent-comments.ts";

/** These limits are per scope. A scope's comments must fit into one answer, even after escaping. */
const [MAX_COMMENTS, MAX_BYTES] = [1000, 1024 * 1024];

export interface Sending {
  scope: string;
  /** The card as it was on the screen. A plan has no card. */
  card?: CardLabel;
  /** The item that the person saw waiting, and their verdict on it. */
  answers?: { item: string; verdict: Verdict };
  note: string;
  /** The id of the agent that the person chose, for comments that nobody waits for. */
  to?: string;
  /** The time of the last round that the person's window knew of. */
  lastRound?: number;
  /** The name of the device that sends the review. */
  by: string;
}

interface ReviewsContext extends DeliveryContext {
  records: ReviewRecords;
  pending: PendingItems;
  cardPlacer: CardPlacer;
  writer: Writer;
}

type AwaitingVerdict = PendingItem<"review" | "permission">;

/** Keeps the person's comments, and sends them. */
export class Reviews {
  readonly cards: ReviewCards;
  private readonly sending = new Set<string>();

  constructor(private readonly context: ReviewsContext) {
    this.cards = new ReviewCards(context);
  }

  /** Returns the review or the plan that waits for a verdict in the scope. */
  waiting(scope: string): AwaitingVerdict | undefined {
    return this.context.pending.open().find((item): item is AwaitingVerdict => waitsIn(scope, item));
  }

  /** Records which agent gets the card's comments. The card can be shown before this finishes. */
  async opened(card: CardLabel, asker: Asker, how: { isNew: boolean } | { reviewScope: string }): Promise<void> {
    const { records, writer, agents } = this.context;
    const machine = asker.machine.id;
    const opener = { ...openerOf(asker), arg: card.arg, ...("reviewScope" in how && { reviewCard: card.iid }) };
    const scope = "reviewScope" in how ? how.reviewScope : this.cards.scopeFor(asker, card, how.isNew);
    void writer.write(`who opened ${scope}`, () => {
      this.cards.takeStrandedComments(asker, card, scope);
      records.setOpener(scope, opener);
      if (scope === ownScopeOf(machine, card)) this.cards.changes.announce();
    });
    const agent = agents.find(asker.agentId) ?? agents.inPane(asker.terminalPane ?? asker);
    const to = agent && (await recipientOf(agent, this.context).catch(() => undefined));
    if (!agent || !to) return;
    void writer.write(`the agent that opened ${scope}`, () => {
      if (Bun.deepEquals(records.opener(scope), opener))
        records.setOpener(scope, { ...opener, recipient: { id: agent.id, to } });
    });
  }

  recipients(scope: string): Recipients {
    return recipientsOf(scope, this.context.records.opener(scope), this.context);
  }

  /** Records who asked for a review that another listener took. */
  adopted({ kind, arg, iid = "", scope }: Review, asker: Asker): Promise<void> {
    return this.opened({ kind, arg, iid }, asker, { reviewScope: scope });
  }

  put(scope: string, comment: Comment): void {
    const { count, bytes } = this.context.records.size(scope, comment.id);
    if (count >= MAX_COMMENTS || bytes + Buffer.byteLength(JSON.stringify(comment)) > MAX_BYTES) {
      const limit = "A review has at most 1,000 comments, and 1 MiB with the lines that they are on.";
      throw new OvviError("bad_argument", `${limit} Send those so far, or comment on fewer lines.`);
    }
    this.context.records.put(scope, comment);
  }

  /** If this throws, nothing has been sent, and the comments stay. */
  async send(sending: Sending): Promise<Round> {
    const { scope, lastRound } = sending;
    if (this.sending.has(scope) || this.context.records.round(scope)?.time !== lastRound)
      throw new OvviError("busy", "Another window has just sent this review.");
    this.sending.add(scope);
    try {
      return await this.sendAlone(sending);
    } catch (error) {
      throw codeOf(error) === "closed" ? unreachable() : error;
    } finally {
      this.sending.delete(scope);
    }
  }

  /** Returns the item that the verdict names, and throws unless that item was the one on the screen. */
  private judged({ scope, card, answers }: Sending): AwaitingVerdict | undefined {
    if (!answers) return undefined;
    const item = this.context.pending.open().find(({ id }) => id === answers.item);
    if (!item)
      throw new OvviError("bad_argument", "That review has been answered or withdrawn. Your comments are kept.");
    const wasShown = item.kind === "review" ? card && this.cards.decidedOn(item.machineId, card) === item : !card;
    if (wasShown && waitsIn(scope, item)) return item as AwaitingVerdict;
    throw new OvviError("bad_argument", "This card does not show what that review asks about, so nothing was sent.");
  }

  private async sendAlone(sending: Sending): Promise<Round> {
    const { records, pending, sessionIndex, writer } = this.context;
    const { scope, card, answers, note, to, by } = sending;
    const item = this.judged(sending);
    const comments = records.comments(scope);
    if (!item && comments.length === 0 && note.trim() === "")
      throw new OvviError("bad_argument", "There is nothing to send.");
    const machine = sessionIndex.session({ machine: scopeMachine(scope), session: DESK })?.machine;
    if (!machine) throw unreachable();

    const opener = records.opener(scope);
    const plan = item?.kind === "permission" ? item.payload.plan : undefined;
    const other = to !== undefined && to !== opener?.recipient?.id ? this.context.agents.find(to) : undefined;
    const cwd = (item?.kind === "review" ? item.payload.cwd : (other?.folder ?? opener?.cwd)) ?? "";
    // The verdict does not wait for the snapshot, which takes less time than a model needs for its next edit.
    const snapshot = plan ?? takeSnapshot(machine, card);
    const [sent] = await Promise.all([
      sentComments(comments, cwd, async (path) => (path === PLAN ? plan : commentedText(machine, path, card))),
      item?.kind === "review" && checkCheckout(machine, item.payload),
    ]);
    const text = reviewText({ verdict: answers?.verdict, note, comments: sent }, item ? undefined : subjectOf(card));
    let delivery: Delivery;
    if (item && answers) {
      pending.answer(item.id, answerTo(item, { verdict: answers.verdict, note, comments: sent, by }, text));
      await pending.sent(item.id);
      delivery = { how: "answer", to: item.source };
    } else delivery = await deliver({ scope, to, opener }, text, this.context);
    const round = { time: Date.now(), verdict: answers?.verdict, note, comments, text, delivery };
    const shown = await snapshot;
    // The agent has the review by now, so a full disk must not make the review look unsent.
    await writer.write(`the last round of ${scope}`, () => records.endRound(scope, round, shown));
    return round;
  }
}

/** An agent that waits for no review cannot tell what a note is about. */
function subjectOf(card?: CardLabel): string | undefined {
  if (!card?.arg) return undefined;
  if (card.kind === "browser") return `the page ${card.arg}`;
  return card.kind === "git" ? `the changes in ${card.arg.replace(/\/ (\S+)$/, " ($1)")}` : card.arg;
}

function waitsIn(scope: string, item: PendingItem): boolean {
  if (item.kind === "review") return item.payload.scope === scope;
  const isPlan = item.kind === "permission" && item.payload.plan !== undefined;
  return isPlan && scopeOf(item.machineId, PLAN, item.payload.agent) === scope;
}

function answerTo({ kind }: AwaitingVerdict, reviewed: Reviewed, text: string): Reviewed | Decision {
  if (kind === "review") return reviewed;
  const said = reviewed.comments.length > 0 || reviewed.note.trim() !== "";
  if (reviewed.verdict === "approved") return { behavior: "allow", message: said ? text : undefined };
  if (said) return { behavior: "deny", message: text };
  throw new OvviError("bad_argument", "say what should change, in a note or a comment");
}

async function commentedText(machine: Machine, path: string, card?: CardLabel): Promise<string | undefined> {
  return (card && (await builtInKind(card.kind)?.textElsewhere?.(card.arg, machine, path))) ?? readText(machine, path);
}

/** Throws if the card has followed its folder to another branch, and so shows work that was not asked about. */
async function checkCheckout(machine: Machine, { kind, arg, checkout: asked }: Review): Promise<void> {
  if (!asked) return;
  const now = await builtInKind(kind)?.checkout?.(arg, machine);
  if (now?.commit === asked.commit || (asked.branch !== undefined && now?.branch === asked.branch)) return;
  const [was, is] = [asked, now].map((one) => one?.branch ?? one?.commit.slice(0, 7) ?? "nothing");
  const fault = `This review is of ${was}, but the folder now has ${is} checked out, and the card shows that.`;
  throw new OvviError("bad_argument", `${fault} Nothing was sent. Check out ${was} again, or dismiss the review.`);
}

/** A failed snapshot is ignored, because the review must be sent even if there can be no second round. */
async function takeSnapshot(machine: Machine, card?: CardLabel): Promise<string | undefined> {
  return (
    card &&
    builtInKind(card.kind)
      ?.snapshot?.(card.arg, machine)
      .catch(() => undefined)
  );
}

function unreachable(): OvviError {
  return new OvviError("failed", "The machine is not connected, so nothing was sent. Your comments are kept.");
}
