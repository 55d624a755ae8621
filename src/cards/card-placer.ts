import { Semaphore } from "../async/semaphore.ts";
import { OvviError } from "../protocol/errors.ts";
import { BUN_VARIABLES } from "../protocol/launch.ts";
import type { Target } from "../session/asker.ts";
import { refOf } from "../session/ref.ts";
import type { CardHolder, Placement, Session } from "../session/session.ts";
import { panesOf } from "../session/session.ts";
import type { View } from "../view/view.ts";
import type { AskedContent, CardContent } from "./catalogue.ts";
import { type CardLabel, labelOf, newIid, parseLabel, sameContent } from "./label.ts";
import { Openings } from "./openings.ts";

const STEPS_BACK = 20;
const REMEMBERED_CARDS = 500;

/** Draws the card in herdr's own terminal. If `draw-card` fails, `read` keeps the pane open for the window. */
const DRAW = ["/bin/sh", "-c", `unset ${BUN_VARIABLES}; "$HOME/.cache/ovvi/bin/current" draw-card || read -r line`];

/** What the placer must know of the reviews on its cards, and what it tells them. */
interface CardReviews {
  /** Whether the person has yet to finish with this card on this machine. */
  isUnfinished(machine: string, card: CardLabel): boolean;
  /** Is called before a card shows that content. */
  assign(machine: string, iid: string, content: AskedContent): void;
  closed(machine: string, iid: string): void;
}

/** Puts cards into sessions, and changes what they show. */
export class CardPlacer {
  readonly openings = new Openings();
  private readonly locks = new WeakMap<Session, Semaphore>();
  /** What each card showed before, by its iid. */
  private readonly history = new Map<string, CardContent[]>();

  constructor(
    private readonly view: View,
    private readonly reviews: CardReviews,
  ) {}

  /**
   * Places one card at a time in each session, so that concurrent calls for the same content make one card. `reuse`
   * says whether a card with the same content may be reused, or picks such a card by its iid.
   */
  place(
    { cardHolder: session }: Session,
    { iid: wanted, ...content }: AskedContent & { iid?: string },
    placement: Placement,
    reuse: boolean | ((iid: string) => boolean),
  ): Promise<{ target: Target; reused: boolean }> {
    const locks = this.locks.get(session) ?? new Semaphore(1);
    this.locks.set(session, locks);
    return locks.run(async () => {
      placement.checkWanted?.();
      if (reuse) await session.refresh?.();
      placement.checkWanted?.();
      const found = panesOf(session).find(({ label, unlisted }) => {
        const card = parseLabel(label);
        return reuse && !unlisted && card && sameContent(card, content) && (reuse === true || reuse(card.iid));
      });
      const iid = parseLabel(found?.label)?.iid ?? wanted ?? newIid();
      if (!found && !placement.unlisted) await this.makeRoom(session, placement);
      this.reviews.assign(session.machine.id, iid, content);
      this.openings.add(iid, content.part);
      const pane = found ?? (await session.add({ label: labelOf({ ...content, iid }), argv: DRAW }, placement));
      return { target: { session, pane }, reused: found !== undefined };
    });
  }

  /** Whether the card can close without losing anything or interrupting the person. */
  isSpare(target: Target): boolean {
    const { windows, floats } = this.view;
    const at = refOf(target);
    const isInUse = this.hasEdits(target) || windows.typingIn(at) || floats.get(at) !== undefined;
    return !isInUse && !this.reviews.isUnfinished(at.machine, cardIn(target));
  }

  hasEdits(target: Target): boolean {
    return this.view.windows.problem(refOf(target)).dirty;
  }

  async replace(target: Target, content: AskedContent): Promise<Target> {
    const card = this.changeable(target);
    this.reviews.assign(target.session.machine.id, card.iid, content);
    this.openings.add(card.iid, content.part);
    if (sameContent(card, content)) return target;
    const earlier = this.history.get(card.iid) ?? [];
    return this.change(target, { ...content, iid: card.iid }, [...earlier, card].slice(-STEPS_BACK));
  }

  canGoBack(iid: string): boolean {
    return this.history.has(iid);
  }

  async back(target: Target): Promise<void> {
    const { iid } = this.changeable(target);
    const earlier = this.history.get(iid) ?? [];
    const last = earlier.at(-1);
    if (last) await this.change(target, { ...last, iid }, earlier.slice(0, -1));
  }

  async close(target: Target): Promise<void> {
    const { iid } = cardIn(target);
    await target.session.close(target.pane.id);
    this.history.delete(iid);
    this.reviews.closed(target.session.machine.id, iid);
  }

  /** In a full session, closes the oldest spare card. A card in view is closed only if no other is spare. */
  private async makeRoom(session: CardHolder, { near }: Placement): Promise<void> {
    const panes = session.oldestIfFull?.() ?? [];
    const spare = panes
      .map((pane) => ({ session, pane }))
      .filter((card) => card.pane.id !== near && this.isSpare(card));
    const oldest = spare.find((card) => this.view.windows.showing(refOf(card)).length === 0) ?? spare[0];
    if (oldest) await this.close(oldest);
  }

  private changeable(target: Target): CardLabel {
    const card = cardIn(target);
    if (!this.hasEdits(target)) return card;
    throw new OvviError("dirty", `the card in pane ${target.pane.id} has unsaved edits`);
  }

  private async change({ session, pane }: Target, card: CardLabel, earlier: CardContent[]): Promise<Target> {
    const before = this.history.get(card.iid) ?? [];
    // The history changes first, because a window reads it when the new label arrives.
    this.remember(card.iid, earlier);
    const label = labelOf(card);
    await session.cardHolder.relabel(pane.id, label).catch((error: unknown) => {
      this.remember(card.iid, before);
      throw error;
    });
    return { session, pane: { ...pane, label } };
  }

  private remember(iid: string, earlier: CardContent[]): void {
    this.history.delete(iid);
    if (earlier.length > 0) this.history.set(iid, earlier);
    if (this.history.size > REMEMBERED_CARDS) this.history.delete(this.history.keys().next().value ?? "");
  }
}

export function cardIn({ pane }: Target): CardLabel {
  const card = parseLabel(pane.label);
  if (card) return card;
  throw new OvviError("bad_argument", `pane ${pane.id} is ${pane.agent ? "an agent" : "a terminal"}, not a card`);
}

/** An unlisted card is a part of an agent's screen, which no command may change. */
export function checkListed({ pane }: Target): void {
  if (pane.unlisted)
    throw new OvviError("bad_argument", `pane ${pane.id} is the window's own view of an agent's changes`);
}
