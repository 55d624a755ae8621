import { isOtherAgent, isSameAgent, openerOf } from "../agents/identity.ts";
import { Semaphore } from "../async/semaphore.ts";
import type { Review } from "../attention/kinds/review.ts";
import type { PendingItems } from "../attention/pending-items.ts";
import { type CardPlacer, cardIn } from "../cards/card-placer.ts";
import type { AskedContent } from "../cards/catalogue.ts";
import { builtInKind } from "../cards/kinds.ts";
import { type CardLabel, labelOf, newIid, parseLabel, sameContent } from "../cards/label.ts";
import { cardOfScope, hasBranch, ownScopeOf, scopeOf, sharedScopeOf } from "../comments/scope.ts";
import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import { DESK } from "../protocol/pane.ts";
import type { Asker, Target } from "../session/asker.ts";
import { refOf } from "../session/ref.ts";
import { type Placement, panesOf, type Session } from "../session/session.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { ReviewRecords } from "../store/reviews.ts";
import type { View } from "../view/view.ts";
import type { CardOwners } from "./card-owners.ts";
import type { OpenReview, Scopes } from "./scopes.ts";

/** The limit applies to each asker, because an agent can ask for reviews all day. */
const FINISHED_CARDS_KEPT = 3;

interface PlacedCard extends Target {
  label: CardLabel;
}

interface Context {
  records: ReviewRecords;
  pending: PendingItems;
  sessionIndex: SessionIndex;
  cardPlacer: CardPlacer;
  cardOwners: CardOwners;
  view: View;
}

/** Gives each open review a card and a scope that no other open review has. */
export class ReviewCards {
  private readonly turns = new WeakMap<Machine, Semaphore>();
  /** The cards that do not show what their review asks about yet, because the person was typing there. */
  private readonly postponed = new Set<string>();

  constructor(
    private readonly context: Context,
    private readonly scopes: Scopes,
  ) {}

  /** Returns the scope for a card being opened. A new card never shares with another agent's card of another change. */
  scopeFor(asker: Asker, card: CardLabel, isNew: boolean): string {
    const usual = this.scopes.of(asker.machine.id, card);
    const last = isNew ? this.context.records.opener(usual) : undefined;
    const isTaken = last?.arg !== undefined && last.arg !== card.arg && isOtherAgent(last, openerOf(asker));
    return isTaken ? this.ownScopeOf(asker.machine.id, card) : usual;
  }

  /** Returns the review that a verdict on this card is for. There is none while it shows other work. */
  decidedOn(machine: string, card: CardLabel): OpenReview | undefined {
    const item = this.scopes.holderOf(machine, card.iid);
    return item && !this.postponed.has(card.iid) && this.showsSubject(card, item) ? item : undefined;
  }

  /** Whether a review waits on the card, or it shows comments that are yet to be sent. */
  isUnfinished(machine: string, card: CardLabel): boolean {
    return (
      this.scopes.holderOf(machine, card.iid) !== undefined ||
      this.context.records.hasComments(this.scopes.of(machine, card))
    );
  }

  /** `job` must add its review before it ends, so that two simultaneous reviews never choose the same card. */
  inTurn<Result>(machine: Machine, job: () => Promise<Result>): Promise<Result> {
    const turns = this.turns.get(machine) ?? new Semaphore(1);
    this.turns.set(machine, turns);
    return turns.run(job);
  }

  /** Finds or makes the card for a new review, and withdraws the same agent's earlier review of the same thing. */
  async claim(
    asker: Asker,
    { content, words }: { content: AskedContent; words: string },
    { session, placement }: { session: Session; placement: Placement },
  ): Promise<{ target: Target; card: CardLabel; scope: string }> {
    const { records, pending, cardPlacer, view } = this.context;
    const [machine, opener] = [asker.machine.id, openerOf(asker)];
    const shared = scopeOf(machine, content.kind, content.arg, content.checkout);
    const isOnSubject = (scope: string): boolean => sharedScopeOf(scope) === shared;
    const isSameCard = (review: Review): boolean =>
      sameContent(review, content) && subfolder(review) === subfolder(content);
    const earlier = this.scopes
      .open()
      .find(
        ({ payload, ...sender }) =>
          isSameAgent({ ...sender, caller: payload.caller }, opener) &&
          (isSameCard(payload) || (isOnSubject(payload.scope) && payload.words === words)),
      );
    const isFree = (iid: string): boolean => [undefined, earlier?.id].includes(this.scopes.holderOf(machine, iid)?.id);
    const isFromLastRound = ({ label }: PlacedCard): boolean => {
      const scope = this.scopes.of(machine, label);
      const last = isOnSubject(scope) ? records.opener(scope) : undefined;
      return last?.reviewCard === label.iid && isSameAgent(last, opener) && isFree(label.iid);
    };

    // The person may be reading or writing on the agent's changes, so those become the review, with nothing moved.
    const changes = this.changesCardOf(asker);
    if (changes && isOnSubject(this.scopes.of(machine, changes.label)) && isFree(changes.label.iid)) {
      const isShown = sameContent(changes.label, content) && !subfolder(content);
      // While they type, a card that shows something else stays as it is, and its bar leads to the review.
      const stays = isShown || view.windows.typingIn(refOf(changes));
      if (stays && !isShown) this.postponed.add(changes.label.iid);
      else this.postponed.delete(changes.label.iid);
      const target = stays ? changes : await cardPlacer.replace(changes, content);
      if (earlier) pending.withdraw(earlier.id);
      return { target, card: { ...cardIn(target), arg: content.arg }, scope: this.scopes.of(machine, cardIn(target)) };
    }

    await session.cardHolder.refresh?.();
    const cards = cardsOf(session.cardHolder);
    const held = earlier && this.scopes.iidOf(earlier);
    const own = cards.find(earlier ? ({ label }) => label.iid === held : isFromLastRound);
    const others = this.reviewCardsOf(asker, session.cardHolder);
    if (!own) await this.closeFinished(others.filter(({ label }) => !sameContent(label, content)));
    // Side by side, two reviews would leave no room to read either.
    const way = others.length > 0 ? "tab" : placement.way;
    const { target, reused } = own
      ? { target: await cardPlacer.replace(own, content), reused: true }
      : await cardPlacer.place(session, content, { ...placement, way }, isFree);

    if (earlier) pending.withdraw(earlier.id);
    const card = cardIn(target);
    const usual = this.scopeFor(asker, card, !reused);
    const scope = this.scopes.open().some(({ payload }) => payload.scope === usual)
      ? this.ownScopeOf(machine, card)
      : usual;
    return { target, card, scope };
  }

  /** Fits a review that another listener left on the machine to this listener's ids, and to its other open reviews. */
  adopt(review: Review, { machine: { id: machine } }: Asker): Review {
    const given = parseLabel(labelOf({ ...review, iid: review.iid ?? newIid() }));
    if (!given || !sameContent(given, review)) throw new OvviError("bad_argument", "that review names no card");
    const isTaken = this.scopes.holderOf(machine, given.iid) || this.scopes.unlistedPane(machine, given.iid);
    const card = isTaken ? { ...given, iid: newIid() } : given;
    const shared = scopeOf(machine, card.kind, card.arg, review.checkout);
    const isOwn =
      review.scope.endsWith(`"${given.iid}"]`) || this.scopes.open().some(({ payload }) => payload.scope === shared);
    return { ...review, ...card, scope: isOwn ? ownScopeOf(shared, card.iid) : shared, at: { ...review.at, machine } };
  }

  /** Finds the unlisted card that shows the agent's changes on its screen. */
  changesCardOf({ machine, agentId }: Pick<Asker, "machine" | "agentId">): PlacedCard | undefined {
    const iids = this.context.cardOwners.cardsOf(agentId);
    return this.cardsOn(machine.id).find(({ pane, label }) => pane.unlisted && iids.has(label.iid));
  }

  /** Finds the review's card, whatever the card shows now. */
  find(item: OpenReview): PlacedCard | undefined {
    const iid = this.scopes.iidOf(item);
    return this.cardsOn(item.machineId).find(({ label }) => label.iid === iid);
  }

  /** Makes the review's card show its subject again, or makes a new card if the old one has closed. */
  async show(item: OpenReview): Promise<Target> {
    const { sessionIndex, cardPlacer, cardOwners } = this.context;
    const { machineId: machine, payload } = item;
    const { kind, arg, part, checkout } = payload;
    const [iid, content] = [this.scopes.iidOf(item), { kind, arg, part, checkout }];
    const desk = sessionIndex.session({ machine, session: DESK });
    if (!desk) throw new OvviError("failed", "that review's machine is not connected");
    return this.inTurn(desk.machine, async () => {
      const card = this.find(item);
      if (!this.postponed.delete(iid) && card && showsContent(card.label, payload)) return card;
      // A sandbox's review can name any card, and must not change what another agent's screen shows.
      cardOwners.credit(machine, iid, item.agentId, { alone: item.confined });
      if (card) return cardPlacer.replace(card, content);
      const placement = { near: DESK, way: "tab", cwd: payload.cwd || "/", owner: "" } as const;
      return (await cardPlacer.place(desk, { ...content, iid }, placement, false)).target;
    });
  }

  /**
   * Unsent comments outlast their card. If that card had its own scope, its comments move to the next card that shows
   * the same thing, or that the same agent opens on the same subject.
   */
  takeStrandedComments(asker: Asker, { arg }: CardLabel, scope: string): void {
    const { records } = this.context;
    const machine = asker.machine.id;
    const others = records.scopesBelow(sharedScopeOf(scope)).filter((other) => {
      const last = records.opener(other);
      return (
        other !== scope &&
        // An agent's card of its changes comes back to those comments with their branch.
        !this.scopes.unlistedPane(machine, cardOfScope(other) ?? "") &&
        hasBranch(other) === hasBranch(scope) &&
        (!last || last.arg === arg || !isOtherAgent(last, openerOf(asker)))
      );
    });
    if (others.length === 0 || this.scopes.open().some(({ payload }) => payload.scope === scope)) return;
    const inUse = new Set([
      ...this.cardsOn(machine).map(({ label }) => this.scopes.of(machine, label)),
      ...this.scopes.open().map(({ payload }) => payload.scope),
    ]);
    for (const other of others) if (!inUse.has(other)) records.moveComments(other, scope);
  }

  private ownScopeOf(machine: string, card: CardLabel): string {
    return ownScopeOf(this.scopes.usualOf(machine, card), card.iid);
  }

  /** A file that the person has reached by a link from the reviewed file is a part of that review. */
  private showsSubject(card: CardLabel, { machineId, payload }: OpenReview): boolean {
    const isLinked = card.kind === "explorer" && payload.kind === "explorer";
    return this.scopes.of(machineId, card) === payload.scope && (isLinked || showsContent(card, payload));
  }

  /** Returns the cards of the open and finished reviews that came from the asker or its place, newest first. */
  private reviewCardsOf(asker: Asker, session: Session): PlacedCard[] {
    const { records } = this.context;
    const opener = openerOf(asker);
    const found = cardsOf(session).flatMap((card) => {
      const scope = this.scopes.of(asker.machine.id, card.label);
      const last = records.opener(scope);
      if (last?.reviewCard !== card.label.iid) return [];
      const isAskers =
        isSameAgent(last, opener) || (last.source === opener.source && last.confined === opener.confined);
      return isAskers ? { card, time: records.lastUsed(scope) } : [];
    });
    return found.sort((a, b) => b.time - a.time).map(({ card }) => card);
  }

  private async closeFinished(cards: readonly PlacedCard[]): Promise<void> {
    const { cardPlacer } = this.context;
    for (const card of cards.filter((card) => cardPlacer.isSpare(card)).slice(FINISHED_CARDS_KEPT)) {
      // The person may have closed it just now.
      await cardPlacer.close(card).catch(() => {});
    }
  }

  private cardsOn(machine: string): PlacedCard[] {
    return (this.context.sessionIndex.sessionsOf(machine)?.all() ?? []).flatMap(cardsOf);
  }
}

function cardsOf(session: Session): PlacedCard[] {
  return panesOf(session).flatMap((pane) => {
    const label = parseLabel(pane.label);
    return label ? { session, pane, label } : [];
  });
}

/** The card of any folder in a repository has the repository as its argument. */
function subfolder({ part }: { part?: string }): string | undefined {
  return part?.endsWith("/") ? part : undefined;
}

function showsContent(card: CardLabel, { kind, arg }: Review): boolean {
  return card.kind === kind && (card.arg === arg || (builtInKind(kind)?.standsFor?.(card.arg, arg) ?? false));
}
