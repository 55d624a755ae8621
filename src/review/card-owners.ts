import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import { pause } from "../async/abort.ts";
import { Changes } from "../async/changes.ts";
import { parseLabel } from "../cards/label.ts";
import type { SessionIndex } from "../session/session-index.ts";
import { fromJson } from "../store/json.ts";
import { type AgentSource, Owner, ownerOf, successorOf } from "./card-owner.ts";

/** Once there are more owners than this, those with no open card are forgotten. */
const MAX_OWNERS = 500;
const MAX_CARDS_EACH = 250;
/** Agents change in bursts, and each look at them merges them all. */
const SETTLE_MS = 20;

interface OwnersContext {
  agents: AgentSource;
  sessionIndex: SessionIndex;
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
    const { agents, storage, signal } = context;
    this.stored = storage.read() ?? "[]";
    this.owners = fromJson(v.array(Owner), this.stored) ?? [];
    void (async () => {
      for await (const _ of agents.changes.follow(signal)) if (await pause(SETTLE_MS, signal)) this.follow();
    })();
  }

  of(machine: string, iid: string): string[] | undefined {
    return this.current.get(keyOf(machine, iid));
  }

  /** Returns the iids of the cards of an agent, which may have got its id only a moment ago. */
  cardsOf(agentId: string | undefined): Set<string> {
    this.follow();
    return new Set(this.owners.flatMap(({ id, cards }) => (id === agentId ? cards : [])));
  }

  /** Puts the card on the agent's screen. With `alone`, it leaves every other, even if the agent is unknown. */
  credit(machine: string, iid: string, agentId: string | undefined, { alone = false } = {}): void {
    const { agents } = this.context;
    if (alone) this.remove(machine, iid);
    const agent = agents.find(agentId);
    if (agent?.machine === machine) {
      const owner = ownerOf(agent, [...this.cardsOf(agent.id).add(iid)].slice(-MAX_CARDS_EACH), agents);
      this.owners = [...this.owners.filter(({ id }) => id !== agent.id), owner];
      if (this.owners.length > MAX_OWNERS) this.prune();
    }
    this.follow();
  }

  forget(machine: string, iid: string): void {
    this.remove(machine, iid);
    this.follow();
  }

  private remove(machine: string, iid: string): void {
    for (const owner of this.owners)
      if (owner.machine === machine) owner.cards = owner.cards.filter((other) => other !== iid);
  }

  /** A card in herdr can close with no word to the listener. Beyond those, the agents that have quit give way. */
  private prune(): void {
    const { sessionIndex, agents } = this.context;
    const open = new Set(sessionIndex.panes().map(({ pane }) => parseLabel(pane.label)?.iid));
    const worth = ({ id, cards }: Owner): number =>
      Number(cards.some((iid) => open.has(iid))) + (agents.find(id) ? 2 : 0);
    this.owners = this.owners.sort((a, b) => worth(a) - worth(b)).slice(-MAX_OWNERS);
  }

  private follow(): void {
    const { agents, sessionIndex, storage } = this.context;
    const current = new Map<string, string[]>();
    this.owners = this.owners.flatMap((owner) => {
      const agent = owner.cards.length > 0 ? successorOf(owner, agents, sessionIndex) : "gone";
      if (agent === "gone") return [];
      if (agent === "away") return owner;
      for (const key of owner.cards.map((iid) => keyOf(owner.machine, iid)))
        current.set(key, [...new Set([...(current.get(key) ?? []), agent.id])].sort());
      return ownerOf(agent, owner.cards, agents);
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
