import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import { type RecipientContext, recipientOf } from "../agents/messages/recipient.ts";
import type { AgentView } from "../agents/view.ts";
import { pause } from "../async/abort.ts";
import { Changes } from "../async/changes.ts";
import { parseLabel } from "../cards/label.ts";
import { fromJson } from "../store/json.ts";
import type { Windows } from "../view/windows.ts";
import { type OwnedCard, Owner, ownerOf, successorOf } from "./card-owner.ts";

/** Once there are more owners than this, those with no open card are forgotten. */
const MAX_OWNERS = 500;
const MAX_CARDS_EACH = 250;
/** Agents change in bursts, and each look at them merges them all. */
const SETTLE_MS = 20;
/** The least time between two looks at the processes of agents with no hooks. */
const CHECK_MS = 1000;

interface OwnersContext extends RecipientContext {
  windows: Windows;
  /** Keeps the owners, as text, through a restart. */
  storage: { read(): string | undefined; write(text: string): void };
  signal: AbortSignal;
}

/** Knows whose screen each card belongs on. A card is named by its iid, which stays the same when its pane moves. */
export class CardOwners {
  readonly changes = new Changes();
  private owners: Owner[];
  private stored: string;
  /** The ids of the live agents, by machine and iid. */
  private current = new Map<string, string[]>();

  constructor(private readonly context: OwnersContext) {
    const { agents, windows, storage, signal } = context;
    this.stored = storage.read() ?? "[]";
    this.owners = fromJson(v.array(Owner), this.stored) ?? [];
    void (async () => {
      for await (const _ of agents.changes.follow(signal)) if (await pause(SETTLE_MS, signal)) this.follow();
    })();
    const looks = new Changes();
    for (const source of [agents, windows]) source.changes.listen(() => windows.count > 0 && looks.announce(), signal);
    void (async () => {
      for await (const _ of looks.follow(signal)) await Promise.all([this.removeQuit(), pause(CHECK_MS, signal)]);
    })();
  }

  of(machine: string, iid: string): string[] | undefined {
    return this.current.get(keyOf(machine, iid));
  }

  /** Returns the iids of the cards of an agent, which may have got its id only a moment ago. */
  cardsOf(agentId: string | undefined): Set<string> {
    return new Set(this.ownersNamed(agentId).flatMap(({ cards }) => cards.map(({ iid }) => iid)));
  }

  /** Returns the id that an agent with cards has now, if it has had that one before. */
  idNow(earlierId: string): string | undefined {
    this.follow();
    return this.owners.find(({ earlier }) => earlier.includes(earlierId))?.id;
  }

  /** Puts the card on the agent's screen. With `alone`, it leaves every other, even if the agent is unknown. */
  credit(machine: string, iid: string, agentId: string | undefined, { alone = false } = {}): void {
    const { agents } = this.context;
    if (alone) this.remove(machine, (card) => card.iid === iid);
    const agent = agents.find(agentId);
    if (agent?.machine !== machine) return;
    const card: OwnedCard = { iid };
    const owner = ownerOf(agent, this.ownersNamed(agent.id), agents);
    owner.cards = [...owner.cards.filter((other) => other.iid !== iid), card].slice(-MAX_CARDS_EACH);
    this.owners = [...this.owners.filter(({ id }) => id !== agent.id), owner];
    if (this.owners.length > MAX_OWNERS) this.prune();
    this.follow();
    if (!agents.hooked(agent.id)) void this.findLeader(agent, card);
  }

  forget(machine: string, iid: string): void {
    this.remove(machine, (card) => card.iid === iid);
  }

  private ownersNamed(agentId: string | undefined): Owner[] {
    this.follow();
    return this.owners.filter(({ id }) => id === agentId);
  }

  private remove(machine: string, test: (card: OwnedCard) => boolean): void {
    for (const owner of this.owners)
      if (owner.machine === machine) owner.cards = owner.cards.filter((card) => !test(card));
    this.follow();
  }

  private async findLeader(agent: AgentView, card: OwnedCard): Promise<void> {
    card.leader = (await recipientOf(agent, this.context).catch(() => undefined))?.process;
    this.follow();
  }

  /** While no window is open, an agent with no hooks can quit, and another take its pane, with nobody seeing it. */
  private async removeQuit(): Promise<void> {
    for (const [id, owners] of Map.groupBy(this.owners, ({ machine }) => machine)) {
      const cards = owners.flatMap(({ cards }) => cards.filter(({ leader }) => leader));
      const pids = [...new Set(cards.flatMap(({ leader }) => leader?.pid ?? []))];
      const machine = pids.length > 0 ? this.context.sessionIndex.sessionsOf(id)?.machine : undefined;
      const starts = await machine?.process.starts({ pids }).catch(() => undefined);
      if (!starts) continue;
      this.remove(id, ({ leader }) => {
        const start = leader && starts[pids.indexOf(leader.pid)];
        return start === null || Boolean(start && leader?.start && start !== leader.start);
      });
    }
  }

  /** A card in herdr can close with no word to the listener. Beyond those, the agents that have quit give way. */
  private prune(): void {
    const { sessionIndex, agents } = this.context;
    const open = new Set(sessionIndex.panes().map(({ pane }) => parseLabel(pane.label)?.iid));
    const worth = ({ id, cards }: Owner): number =>
      Number(cards.some(({ iid }) => open.has(iid))) + (agents.find(id) ? 2 : 0);
    this.owners = this.owners.sort((a, b) => worth(a) - worth(b)).slice(-MAX_OWNERS);
  }

  private follow(): void {
    const { agents, sessionIndex, storage, signal } = this.context;
    if (signal.aborted) return;
    const current = new Map<string, string[]>();
    this.owners = this.owners.flatMap((owner) => {
      const agent = owner.cards.length > 0 ? successorOf(owner, agents, sessionIndex) : "gone";
      if (agent === "gone") return [];
      if (agent === "away") return owner;
      for (const key of owner.cards.map(({ iid }) => keyOf(owner.machine, iid)))
        current.set(key, [...new Set([...(current.get(key) ?? []), agent.id])].sort());
      return ownerOf(agent, [owner], agents);
    });
    const text = JSON.stringify(this.owners);
    if (text !== this.stored) storage.write(text);
    this.stored = text;
    if (isDeepStrictEqual(current, this.current)) return;
    this.current = current;
    this.changes.announce();
  }
}

function keyOf(machine: string, iid: string): string {
  return `${machine} ${iid}`;
}
