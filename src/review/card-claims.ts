import { isSameAgent, openerOf } from "../agents/identity.ts";
import type { Review } from "../attention/kinds/review.ts";
import type { PendingItems } from "../attention/pending-items.ts";
import { type CardPlacer, cardIn } from "../cards/card-placer.ts";
import type { AskedContent } from "../cards/catalogue.ts";
import { type CardLabel, sameContent } from "../cards/label.ts";
import { scopeOf, sharedScopeOf } from "../comments/scope.ts";
import type { Asker, Target } from "../session/asker.ts";
import { refOf } from "../session/ref.ts";
import type { Placement, Session } from "../session/session.ts";
import type { ReviewRecords } from "../store/reviews.ts";
import type { View } from "../view/view.ts";
import { cardsOf, type PlacedCard, type ReviewCards } from "./review-cards.ts";
import type { Scopes } from "./scopes.ts";

/** The limit applies to each asker, because an agent can ask for reviews all day. */
const FINISHED_CARDS_KEPT = 3;

interface Context {
  records: ReviewRecords;
  pending: PendingItems;
  cardPlacer: CardPlacer;
  view: View;
}

/** Chooses the card on which a new review is shown. */
export class CardClaims {
  constructor(
    private readonly context: Context,
    private readonly scopes: Scopes,
    private readonly cards: ReviewCards,
  ) {}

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
    const changes = this.cards.changesCardOf(asker);
    if (changes && isOnSubject(this.scopes.of(machine, changes.label)) && isFree(changes.label.iid)) {
      const isShown = sameContent(changes.label, content) && !subfolder(content);
      // While they type, a card that shows something else stays as it is, and its bar leads to the review.
      const stays = isShown || view.windows.typingIn(refOf(changes));
      this.cards.setPostponed(changes.label.iid, stays && !isShown);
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
    const usual = this.cards.scopeFor(asker, card, !reused);
    const scope = this.scopes.open().some(({ payload }) => payload.scope === usual)
      ? this.cards.ownScopeOf(machine, card)
      : usual;
    return { target, card, scope };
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
}

/** The card of any folder in a repository has the repository as its argument. */
function subfolder({ part }: { part?: string }): string | undefined {
  return part?.endsWith("/") ? part : undefined;
}
