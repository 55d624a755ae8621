import { openerOf } from "../agents/identity.ts";
import { recipientOf } from "../agents/messages/recipient.ts";
import type { Review } from "../attention/kinds/review.ts";
import type { CardPlacer } from "../cards/card-placer.ts";
import type { CardLabel } from "../cards/label.ts";
import type { Comment, Outcome, Standing } from "../comments/comment.ts";
import {
  cardOfScope,
  hasBranch,
  PLAN,
  scopeMachine,
  sharedScopeOf,
  subjectOf,
  withoutBranch,
} from "../comments/scope.ts";
import { threadsOf } from "../comments/threads.ts";
import { codeOf, OvviError } from "../protocol/errors.ts";
import type { Asker } from "../session/asker.ts";
import { refOf } from "../session/ref.ts";
import type { Opener } from "../store/reviews.ts";
import type { View } from "../view/view.ts";
import { AsAsked } from "./as-asked.ts";
import { CardClaims } from "./card-claims.ts";
import type { CardOwners } from "./card-owners.ts";
import { CommentedText } from "./commented-text.ts";
import { Deliveries } from "./deliveries.ts";
import { Histories } from "./histories.ts";
import { hasUnsent, moveNote, scopesWithNotes } from "./notes.ts";
import { type DeliveryContext, openerFor, type Recipients, recipientsOf } from "./recipients.ts";
import { ReviewCards } from "./review-cards.ts";
import { type OpenReview, Scopes, type ScopesContext, scopeOfItem } from "./scopes.ts";
import { type AwaitingVerdict, type SendRequest, sendRound } from "./send.ts";
import { ShownDiffs } from "./shown-diffs.ts";
import { standingOf } from "./standing.ts";

/** These limits are per scope. A scope's comments must fit into one answer, even after escaping. */
const [MAX_COMMENTS, MAX_BYTES] = [1000, 1024 * 1024];

interface ReviewsContext extends DeliveryContext, ScopesContext {
  cardPlacer: CardPlacer;
  cardOwners: CardOwners;
  view: View;
  signal: AbortSignal;
}

/** The unsent comments on another branch of the same repository, or on another card of the same subject. */
export interface CommentsElsewhere {
  scope: string;
  place: string;
  count: number;
  hasNote: boolean;
}

/** Keeps the person's comments, and sends them. */
export class Reviews {
  readonly scopes: Scopes;
  readonly cards: ReviewCards;
  readonly claims: CardClaims;
  readonly histories: Histories;
  readonly deliveries: Deliveries;
  readonly asAsked: AsAsked;
  readonly diffs = new ShownDiffs();
  private readonly sending = new Set<string>();

  constructor(private readonly context: ReviewsContext) {
    this.scopes = new Scopes(context);
    this.cards = new ReviewCards(context, this.scopes);
    this.claims = new CardClaims(context, this.scopes, this.cards);
    this.histories = new Histories(context, context.sessionIndex);
    this.deliveries = new Deliveries(context, this.histories);
    this.asAsked = new AsAsked(context, this.histories);
  }

  /** Returns the review or the plan that waits for a verdict in the scope. */
  waiting(scope: string): AwaitingVerdict | undefined {
    return this.context.pending.open().find((item): item is AwaitingVerdict => scopeOfItem(item) === scope);
  }

  /** Returns the open reviews that the agent has asked for, under this id or an earlier one. */
  openOf(agentId: string): OpenReview[] {
    const { agents, cardOwners } = this.context;
    const isAsker = (id: string): boolean => (agents.find(id)?.id ?? cardOwners.idNow(id)) === agentId;
    return this.scopes.open().filter((item) => item.agentId !== undefined && isAsker(item.agentId));
  }

  /** Records whose card it is, and which agent gets its comments. The card can be shown before this finishes. */
  async opened(card: CardLabel, asker: Asker, how: { isNew: boolean } | { reviewScope: string }): Promise<void> {
    const { records, writer, agents, cardOwners, sessionIndex } = this.context;
    // The pane has been read again since the request came, and an agent that is new there may only now be known.
    const place = sessionIndex.find(refOf(asker.terminalPane ?? asker));
    const inPane = place && agents.inPane(place);
    // A sandbox can claim any pane, and a caller that names another program is not the pane's agent.
    const isPanes = !asker.confined && (asker.agent ?? inPane?.program) === inPane?.program;
    cardOwners.credit(asker.machine.id, card.iid, asker.agentId ?? (isPanes ? inPane?.id : undefined));
    const opener = { ...openerOf(asker), arg: card.arg, ...("reviewScope" in how && { reviewCard: card.iid }) };
    const scope = "reviewScope" in how ? how.reviewScope : this.cards.scopeFor(asker, card, how.isNew);
    void writer.write(`who opened ${scope}`, () => {
      this.cards.takeStrandedComments(asker, card, scope);
      records.setOpener(scope, opener);
      if (scope !== sharedScopeOf(scope)) this.scopes.changes.announce();
    });
    const known = agents.find(asker.agentId);
    const agent = known ?? inPane;
    const to = agent && (await recipientOf(agent, this.context).catch(() => undefined));
    if (!agent || !to) return;
    void writer.write(`the agent that opened ${scope}`, () => {
      if (Bun.deepEquals(records.opener(scope), opener))
        records.setOpener(scope, { ...opener, recipient: { id: agent.id, to, unsure: !known && !isPanes } });
    });
  }

  recipients(scope: string): Recipients {
    return recipientsOf(scope, this.opener(scope), this.context);
  }

  hasUnsent(scope: string): boolean {
    return hasUnsent(this.context.records, this.context.drafts, scope);
  }

  /** Records that the agent of an unlisted card has gone, so that the card keeps its scope when it is listed. */
  keepScope(scope: string): void {
    const opener = this.opener(scope);
    if (opener) this.context.records.setOpener(scope, opener);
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

  /** Finds the subject's other unsent comments. A branch can be renamed or deleted, and no card would lead to its own. */
  elsewhere(scope: string): CommentsElsewhere[] {
    const { records, drafts } = this.context;
    const [top, noted] = [withoutBranch(scope), scopesWithNotes(drafts, scope)];
    return [...new Set([top, ...records.scopesBelow(top), ...noted])].flatMap((other) => {
      if (other === scope || this.waiting(other)) return [];
      const [count, hasNote] = [this.deliveries.unsent(other).length, noted.includes(other)];
      const isHere = !hasBranch(other) || sharedScopeOf(other) === sharedScopeOf(scope);
      const place = isHere ? "another card" : (subjectOf(other).branch ?? "a detached HEAD");
      return count > 0 || hasNote ? { scope: other, place, count, hasNote } : [];
    });
  }

  bringComments(scope: string, from: string): void {
    if (!this.elsewhere(scope).some((other) => other.scope === from)) return;
    for (const comment of this.deliveries.unsent(from)) {
      this.put(scope, comment);
      this.context.records.remove(from, comment.id);
    }
    moveNote(this.context.drafts, from, scope);
  }

  /** Says where each open or unsent comment's lines are, and of a sent one, whether they have changed since. */
  async standings(scope: string, card?: CardLabel): Promise<Standing[]> {
    const { rounds, resolved } = await (await this.histories.of(scope)).read();
    const item = this.waiting(scope);
    const plan = item?.kind === "permission" ? item.payload.plan : undefined;
    if (subjectOf(scope).kind === PLAN && plan === undefined) return [];
    const files = new CommentedText(this.histories.machineOf(scope), card, plan);
    const shown = this.diffs.latest(scope);
    const open = threadsOf(rounds).filter(({ id }) => !resolved.has(id));
    const unsent = this.deliveries
      .unsent(scope)
      .filter(({ side, id }) => side === "new" && !open.some((one) => one.id === id));
    return Promise.all([
      ...open.map((thread) => standingOf(thread, files, shown)),
      ...unsent.map(async (comment) => ({ id: comment.id, ...(await files.find(comment)).span })),
    ]);
  }

  /** If this throws, nothing has been sent, and the comments stay. */
  async send(request: SendRequest): Promise<Outcome | undefined> {
    const { histories, deliveries, diffs, asAsked } = this;
    const { scope, lastSent } = request;
    const last = deliveries.outcome(scope);
    if (this.sending.has(scope) || (last && last.state !== "failed" && last.time !== lastSent))
      throw new OvviError("busy", "Another window has just sent this review.");
    if (!this.context.sessionIndex.sessionsOf(scopeMachine(scope))) throw unreachable();
    this.sending.add(scope);
    try {
      await sendRound({ ...request, opener: this.opener(scope) }, this.judged(request), {
        ...this.context,
        histories,
        deliveries,
        diffs,
        asAsked,
      });
    } catch (error) {
      throw codeOf(error) === "closed" ? unreachable() : error;
    } finally {
      this.sending.delete(scope);
    }
    return deliveries.outcomeSoon(scope);
  }

  /** An unlisted card is for the agent that has it now, whichever branch the card has followed its folder to. */
  private opener(scope: string): Opener | undefined {
    const { records, cardOwners, agents } = this.context;
    const [machine, iid] = [scopeMachine(scope), cardOfScope(scope)];
    if (!iid || !this.scopes.unlistedPane(machine, iid)) return records.opener(scope);
    return openerFor(agents.find(cardOwners.of(machine, iid)?.[0]), scope, agents);
  }

  /** Returns the item that the verdict names, and throws unless that item was the one on the screen. */
  private judged({ scope, card, answers, byVerb }: SendRequest): AwaitingVerdict | undefined {
    if (!answers) return undefined;
    const item = this.context.pending.open().find(({ id }) => id === answers.item);
    if (!item)
      throw new OvviError("bad_argument", "That review has been answered or withdrawn. Your comments are kept.");
    const wasShown = item.kind === "review" ? card && this.cards.decidedOn(item.machineId, card) === item : !card;
    if ((wasShown || byVerb) && scopeOfItem(item) === scope) return item as AwaitingVerdict;
    throw new OvviError("bad_argument", "This card does not show what that review asks about, so nothing was sent.");
  }
}

function unreachable(): OvviError {
  return new OvviError("failed", "The machine is not connected, so nothing was sent. Your comments are kept.");
}
