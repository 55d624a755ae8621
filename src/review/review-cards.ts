import { isOtherAgent, openerOf } from "../agents/identity.ts";
import { Semaphore } from "../async/semaphore.ts";
import type { Review } from "../attention/kinds/review.ts";
import type { CardPlacer } from "../cards/card-placer.ts";
import { builtInKind } from "../cards/kinds.ts";
import { type CardLabel, labelOf, newIid, parseLabel, sameContent } from "../cards/label.ts";
import { cardOfScope, hasBranch, ownScopeOf, scopeOf, sharedScopeOf } from "../comments/scope.ts";
import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import { DESK } from "../protocol/pane.ts";
import type { Asker, Target } from "../session/asker.ts";
import { panesOf, type Session } from "../session/session.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { ReviewRecords } from "../store/reviews.ts";
import type { CardOwners } from "./card-owners.ts";
import type { OpenReview, Scopes } from "./scopes.ts";

export interface PlacedCard extends Target {
  label: CardLabel;
}

interface Context {
  records: ReviewRecords;
  sessionIndex: SessionIndex;
  cardPlacer: CardPlacer;
  cardOwners: CardOwners;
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

  /** Sets whether the card is yet to show what its review asks about. */
  setPostponed(iid: string, isPostponed: boolean): void {
    if (isPostponed) this.postponed.add(iid);
    else this.postponed.delete(iid);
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

  ownScopeOf(machine: string, card: CardLabel): string {
    return ownScopeOf(this.scopes.usualOf(machine, card), card.iid);
  }

  /** A file that the person has reached by a link from the reviewed file is a part of that review. */
  private showsSubject(card: CardLabel, { machineId, payload }: OpenReview): boolean {
    const isLinked = card.kind === "explorer" && payload.kind === "explorer";
    return this.scopes.of(machineId, card) === payload.scope && (isLinked || showsContent(card, payload));
  }

  private cardsOn(machine: string): PlacedCard[] {
    return (this.context.sessionIndex.sessionsOf(machine)?.all() ?? []).flatMap(cardsOf);
  }
}

export function cardsOf(session: Session): PlacedCard[] {
  return panesOf(session).flatMap((pane) => {
    const label = parseLabel(pane.label);
    return label ? { session, pane, label } : [];
  });
}

function showsContent(card: CardLabel, { kind, arg }: Review): boolean {
  return card.kind === kind && (card.arg === arg || (builtInKind(kind)?.standsFor?.(card.arg, arg) ?? false));
}
