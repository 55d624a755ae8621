import type { Agents } from "../agents/registry.ts";
import type { AgentView } from "../agents/view.ts";
import { pause } from "../async/abort.ts";
import { Changes } from "../async/changes.ts";
import { type CardPlacer, cardIn } from "../cards/card-placer.ts";
import type { AskedContent, Catalogue } from "../cards/catalogue.ts";
import { parseLabel, sameContent } from "../cards/label.ts";
import { scopeOf, sharedScopeOf } from "../comments/scope.ts";
import { OvviError } from "../protocol/errors.ts";
import { DESK } from "../protocol/pane.ts";
import type { Asker, Target } from "../session/asker.ts";
import type { Desk } from "../session/desk/session.ts";
import type { Pane } from "../session/session.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { Writer } from "../store/writer.ts";
import { BRANCH, parseGitArg, wordFor } from "../text/git-arg.ts";
import type { CardOwners } from "./card-owners.ts";
import type { Reviews } from "./reviews.ts";

/** An agent is missing for a moment during `/clear`, and until its machine's sessions have been read. */
const GONE_MS = 2000;

interface AgentCardsContext {
  agents: Agents;
  sessionIndex: SessionIndex;
  catalogue: Catalogue;
  cardPlacer: CardPlacer;
  cardOwners: CardOwners;
  reviews: Reviews;
  writer: Writer;
  signal: AbortSignal;
}

/** The cards that the person opens from an agent's screen. None of them adds a pane to herdr or tmux. */
export class AgentCards {
  constructor(private readonly context: AgentCardsContext) {
    void this.closeAbandoned();
  }

  /** Returns the card of the agent's branch: that of its open review, or else an unlisted card of its own. */
  async changes(id: string): Promise<Target> {
    const { reviews, cardPlacer } = this.context;
    const { desk, content, folder } = await this.resolve(id, ["git", ".", wordFor(BRANCH)]);
    const { machine } = desk;
    const subject = scopeOf(machine.id, content.kind, content.arg, content.checkout);
    const review = reviews
      .openOf(this.agent(id).id)
      .findLast(({ payload }) => sharedScopeOf(payload.scope) === subject);
    if (review) return reviews.cards.show(review);
    return reviews.cards.inTurn(machine, async () => {
      const agent = this.agent(id);
      const target = reviews.cards.changesCardOf({ machine, agentId: agent.id });
      if (!target) {
        const placement = { near: DESK, way: "tab", cwd: folder, owner: "", unlisted: true } as const;
        const placed = await cardPlacer.place(desk, content, placement, false);
        this.credit(placed, agent.id);
        return placed.target;
      }
      // The person may have switched the card to one of the branch's commits.
      const isOnSubject = sharedScopeOf(reviews.scopes.of(machine.id, cardIn(target))) === subject;
      // A base that a review has named ends with that review, since the agent's count no longer uses it.
      const hasBase = parseGitArg(target.label.arg)?.base !== undefined;
      return isOnSubject && !hasBase ? target : cardPlacer.replace(target, content);
    });
  }

  /** Opens what the words name in the agent's folder, as `ovvi open` would, on the desk or in an equal card of its own. */
  async open(id: string, words: readonly string[]): Promise<Target> {
    const { sessionIndex, cardPlacer, cardOwners } = this.context;
    const { desk, content, folder } = await this.resolve(id, words);
    const iids = cardOwners.cardsOf(this.agent(id).id);
    const own = sessionIndex.panes().find(({ session, pane }) => {
      const card = session.machine === desk.machine && !pane.unlisted ? parseLabel(pane.label) : undefined;
      return card && iids.has(card.iid) && sameContent(card, content);
    });
    const isOwn = (iid: string): boolean => iid === parseLabel(own?.pane.label)?.iid;
    const placement = { near: DESK, way: "tab", cwd: folder, owner: "" } as const;
    if (own && own.session !== desk) {
      cardPlacer.openings.add(cardIn(own).iid, content.part);
      return own;
    }
    const placed = await cardPlacer.place(desk, content, placement, own ? isOwn : true);
    this.credit(placed, id);
    return placed.target;
  }

  /** Puts a card that the person has opened on the agent's screen. The comments on a new one go to that agent. */
  credit({ target, reused }: { target: Target; reused: boolean }, id: string | undefined): void {
    const { agents, reviews, cardOwners } = this.context;
    const [agent, card, machine] = [agents.find(id), cardIn(target), target.session.machine.id];
    if (!agent) return;
    if (reused || reviews.waiting(reviews.scopes.of(machine, card))) cardOwners.credit(machine, card.iid, agent.id);
    else void reviews.opened(card, this.askerFor(agent), { isNew: true });
  }

  /** Returns the cards that are on this agent's screen and on no other. */
  onlyOf({ id, machine }: AgentView): Target[] {
    const { sessionIndex, cardOwners } = this.context;
    return sessionIndex.panes().filter(({ session, pane }) => {
      const card = session.machine.id === machine ? parseLabel(pane.label) : undefined;
      return card && cardOwners.of(machine, card.iid)?.join() === id;
    });
  }

  /** Closes the cards, but for those with unsaved edits or unsent comments. Returns how many those are. */
  async closeAll(cards: readonly Target[]): Promise<number> {
    const { cardPlacer, reviews } = this.context;
    const spare = cards.filter(
      (card) =>
        !cardPlacer.hasEdits(card) && !reviews.hasUnsent(reviews.scopes.of(card.session.machine.id, cardIn(card))),
    );
    // The person may have closed one meanwhile.
    for (const card of spare) await cardPlacer.close(card).catch(() => {});
    return cards.length - spare.length;
  }

  private agent(id: string): AgentView {
    const agent = this.context.agents.find(id);
    if (!agent) throw new OvviError("bad_argument", "That agent has quit.");
    return agent;
  }

  private deskOf({ machine }: AgentView): Desk {
    const desk = this.context.sessionIndex.sessionsOf(machine)?.desk;
    if (!desk) throw new OvviError("failed", "The agent's machine is not connected.");
    return desk;
  }

  private async resolve(
    id: string,
    words: readonly string[],
  ): Promise<{ desk: Desk; content: AskedContent; folder: string }> {
    const agent = this.agent(id);
    const [desk, { folder }] = [this.deskOf(agent), agent];
    if (!folder.startsWith("/")) throw new OvviError("failed", "The agent's folder is not known.");
    return {
      desk,
      folder,
      content: await this.context.catalogue.resolve(words, { machine: desk.machine, cwd: folder }),
    };
  }

  private askerFor(agent: AgentView): Asker {
    const { agents, sessionIndex } = this.context;
    const { id: agentId, program, folder: cwd, confined, pane } = agent;
    const desk = this.deskOf(agent);
    const place = (pane && sessionIndex.find(pane)) ?? { session: desk, pane: desk.knownPane(DESK) as Pane };
    const caller = agents.hooked(agentId)?.record.session;
    return { ...place, machine: desk.machine, cwd, agent: program, agentId, caller, confined };
  }

  /** Closes each unlisted card whose agent has gone. One that has typed work, or is in use, is listed instead. */
  private async closeAbandoned(): Promise<void> {
    const { sessionIndex, cardOwners, cardPlacer, reviews, writer, signal } = this.context;
    const changes = new Changes();
    for (const source of [sessionIndex, cardOwners]) source.changes.listen(() => changes.announce(), signal);
    const abandoned = (): Target[] =>
      sessionIndex
        .panes()
        .filter((card) => card.pane.unlisted && !cardOwners.of(card.session.machine.id, cardIn(card).iid));
    for await (const _ of changes.follow(signal)) {
      const before = new Set(abandoned().map((card) => cardIn(card).iid));
      if (!(await pause(GONE_MS, signal))) return;
      for (const card of abandoned().filter((card) => before.has(cardIn(card).iid))) {
        const scope = reviews.scopes.of(card.session.machine.id, cardIn(card));
        // A failure to store it leaves the card for the next look.
        if (cardPlacer.isSpare(card) && !reviews.hasUnsent(scope)) await cardPlacer.close(card).catch(() => {});
        else
          void writer.write(`the card of ${scope}`, () => {
            reviews.keepScope(scope);
            sessionIndex.sessionsOf(card.session.machine.id)?.desk.list(card.pane);
          });
      }
    }
  }
}
