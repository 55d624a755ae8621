import * as v from "valibot";
import { Changes } from "../async/changes.ts";
import type { PendingItem } from "../attention/kinds/table.ts";
import type { PendingItems } from "../attention/pending-items.ts";
import type { AskedContent } from "../cards/catalogue.ts";
import type { Checkout } from "../cards/kind.ts";
import { type CardLabel, parseLabel, sameContent } from "../cards/label.ts";
import { hasBranch, ownScopeOf, PLAN, scopeOf, sharedScopeOf, withoutBranch } from "../comments/scope.ts";
import { samePane } from "../session/ref.ts";
import { type Pane, panesOf } from "../session/session.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { CardScopes } from "../store/card-scopes.ts";
import type { Drafts } from "../store/drafts.ts";
import { Sender } from "../store/pending.ts";
import type { Opener, ReviewRecords } from "../store/reviews.ts";
import type { Writer } from "../store/writer.ts";
import { moveNote } from "./notes.ts";

export type OpenReview = PendingItem<"review">;

export function askerOf(review: OpenReview): Opener {
  return { ...v.parse(Sender, review), cwd: review.payload.cwd, caller: review.payload.caller };
}

/** Returns the scope of the comments that go with the item's verdict, if it is a review or a plan. */
export function scopeOfItem(item: PendingItem): string | undefined {
  if (item.kind === "review") return item.payload.scope;
  const isPlan = item.kind === "permission" && item.payload.plan !== undefined;
  return isPlan ? scopeOf(item.machineId, PLAN, item.payload.agent) : undefined;
}

export interface ScopesContext {
  records: ReviewRecords;
  cardScopes: CardScopes;
  drafts: Drafts;
  writer: Writer;
  pending: PendingItems;
  sessionIndex: SessionIndex;
}

/** Says which scope each card's comments go to, and which open review has the card. */
export class Scopes {
  /** Fires when a card's scope changes while its label does not. */
  readonly changes = new Changes();

  constructor(private readonly context: ScopesContext) {}

  of(machine: string, card: CardLabel): string {
    const usual = this.usualOf(machine, card);
    const [own, held] = [ownScopeOf(usual, card.iid), this.holderOf(machine, card.iid)?.payload.scope];
    // The comments on an agent's changes are for that agent, whoever else works in its folder.
    if (this.unlistedPane(machine, card.iid)) return own;
    return held === own || (held !== usual && this.context.records.has(own)) ? own : usual;
  }

  /** Returns the card's pane if it is one that shows an agent's changes on that agent's screen. */
  unlistedPane(machine: string, iid: string): Pane | undefined {
    const panes = this.context.sessionIndex.sessionsOf(machine)?.desk.unlisted;
    // Every card is looked up here for each update, and parsing each label would be slow.
    return panes?.find(({ label }) => label?.includes(iid) && parseLabel(label)?.iid === iid);
  }

  /** Returns the scope that the card has unless it needs one of its own. */
  usualOf(machine: string, card: CardLabel): string {
    return this.context.cardScopes.get(machine, card) ?? scopeOf(machine, card.kind, card.arg);
  }

  /** Records what a card is about to show. */
  assign(machine: string, iid: string, { kind, arg, checkout, scope }: AskedContent): void {
    const card = { kind, arg, iid };
    if (checkout) this.follow(machine, card, checkout, { isAsked: true });
    else if (this.context.cardScopes.set(machine, card, scope)) this.changes.announce();
  }

  /**
   * Gives a git card the scope of the branch that it shows. While a review waits, a branch that is renamed, or made at
   * the same commit, is still the work that was asked about.
   */
  follow(machine: string, card: CardLabel, checkout: Checkout, { isAsked = false } = {}): void {
    const asked = this.holderOf(machine, card.iid)?.payload;
    const isSameWork = !isAsked && asked?.checkout?.commit === checkout.commit;
    const scope = scopeOf(machine, card.kind, card.arg, isSameWork ? asked.checkout : checkout);
    if (!this.context.cardScopes.set(machine, card, scope)) return;
    this.takeOverRepository(machine, card, scope, checkout);
    this.changes.announce();
  }

  open(): OpenReview[] {
    return this.context.pending.open().filter((item) => item.kind === "review");
  }

  holderOf(machine: string, iid: string): OpenReview | undefined {
    return this.open().find((item) => item.machineId === machine && this.iidOf(item) === iid);
  }

  /**
   * Returns the iid of the one card that takes the review's verdict. A review that 0.2.0 stored names only a pane. It
   * keeps that pane's card unless another review claims the card, and otherwise gets an iid made from its own id.
   */
  iidOf({ id, machineId, payload }: OpenReview): string {
    if (payload.iid) return payload.iid;
    const { sessionIndex } = this.context;
    const made = id.slice(0, 6);
    const card = parseLabel(sessionIndex.find(payload.at)?.pane.label);
    const panes = (sessionIndex.sessionsOf(machineId)?.all() ?? []).flatMap(panesOf);
    if (!card || !sameContent(card, payload) || panes.some(({ label }) => parseLabel(label)?.iid === made)) return made;
    const isRival = ({ id: other, payload: { iid, at } }: OpenReview): boolean =>
      other !== id && (iid ? iid === card.iid : samePane(at, payload.at));
    return this.open().some(isRival) ? made : card.iid;
  }

  /** Moves what was written before any branch was known, as 0.2.0 stored all, unless another card's review has it. */
  private takeOverRepository(machine: string, card: CardLabel, shared: string, checkout: Checkout): void {
    const { records, drafts, writer, pending } = this.context;
    const holder = this.holderOf(machine, card.iid);
    const waiting = holder && !hasBranch(holder.payload.scope) && holder.payload.kind === "git" ? holder : undefined;
    const from = waiting?.payload.scope ?? withoutBranch(shared);
    const isWaitedIn = (scope: string): boolean =>
      this.open().some((one) => one !== waiting && one.payload.scope === scope);
    if (isWaitedIn(from) || withoutBranch(from) !== withoutBranch(shared) || (!waiting && isWaitedIn(shared))) return;
    const scope = isWaitedIn(shared) || from !== sharedScopeOf(from) ? ownScopeOf(shared, card.iid) : shared;
    if (waiting) pending.amend({ ...waiting, payload: { ...waiting.payload, scope, iid: card.iid, checkout } });
    void writer.write(`the comments of ${from}`, () => {
      const opener = records.opener(from);
      if (opener && !records.has(scope)) records.setOpener(scope, opener);
      records.moveComments(from, scope);
      moveNote(drafts, from, scope);
    });
  }
}
