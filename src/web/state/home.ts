import { batch, computed, effect, signal } from "@preact/signals";
import type { PendingItem } from "../../attention/kinds/table.ts";
import { waits } from "../../protocol/agent-state.ts";
import { withItemHeld, withReplyHeld, withUnchanged } from "./held-rows.ts";
import { HOME } from "./route.ts";
import type { Router } from "./router.ts";
import { holdsStop, type Row, rowsOf, waitingCount } from "./rows.ts";
import type { Selection } from "./selection.ts";
import type { WorldState } from "./world.ts";

/** The rows of Home, which say who needs the person, and the person's position among them. */
export class HomeState {
  private readonly listed = computed((): Row[] => {
    const { agents, panes, pendingShown, missed } = this.world;
    return withUnchanged(rowsOf(agents.value, panes.value, pendingShown.value, missed.value), this.drawn);
  });
  readonly rows = computed((): Row[] => {
    const [listed, at, typingIn] = [this.listed.value, this.router.at.value, this.world.typingIn];
    const rows = withReplyHeld(listed, this.drawn, at?.name === "agent" ? at.agent : this.replyingTo.value);
    this.drawn = withFirst(withItemHeld(rows, this.drawn, typingIn.value?.id), this.linked.value);
    return this.drawn;
  });
  private drawn: Row[] = [];
  /** The identity of the row whose box has the focus. */
  readonly replyingTo = signal<string | undefined>(undefined);
  /** Maps each item that the person has just answered to its row's key. The row itself changes a moment later. */
  private readonly answered = new Map<string, string>();
  /** The item or the agent that a link led to. It comes first, where nothing that loads later can push it out of view. */
  readonly linked = signal<string | undefined>(undefined);
  /** Whether the last link named an item that this page does not have. */
  readonly linkMissed = signal(false);
  /** Why the card of the review that the last link named could not be shown. */
  readonly linkFault = signal<string | undefined>(undefined);
  readonly waiting = computed((): Row[] => this.rows.value.filter(waits));
  /** How many things wait. An agent with three questions counts three times. */
  readonly count = computed(() => this.waiting.value.reduce((sum, row) => sum + waitingCount(row), 0));
  /** The rows of each pane, by the pane's key. */
  readonly byPane = computed(() => Map.groupBy(this.rows.value, ({ placed }) => placed?.key));
  /** The id of the item, or else the key of the row, that should take the focus next. */
  readonly wanted = signal<string | undefined>(undefined);
  /** The item or the row that last had the focus, and all that waited at that time. */
  private last?: { stop: string; among: string[] };

  constructor(
    private readonly world: WorldState,
    private readonly router: Router,
    selection: Selection,
  ) {
    // Once Home lists an agent, the person is watching it, so the first tab to appear must not replace Home.
    effect(() => {
      if (selection.home.value && world.agents.value.some(({ since }) => since !== undefined)) selection.stayHome();
    });
    // A push about an agent links to its screen. A device that can only answer has the agent's row instead.
    effect(() => {
      const at = router.at.value;
      if (at?.name !== "agent" || world.isFull.value) return;
      router.correct(HOME);
      this.linked.value = at.agent;
      this.wanted.value = at.agent;
    });
    this.waiting.subscribe((waiting) => {
      for (const [id, row] of this.answered)
        if (!waiting.some(({ key, state }) => key === row && state === "needs_you")) this.answered.delete(id);
    });
  }

  /** Goes to Home, and there to the item or the row with that id. */
  show(stop?: string): void {
    batch(() => {
      this.router.go(HOME);
      this.wanted.value = stop;
    });
  }

  /** Counts the item as answered from now on, unless `call` fails. */
  answering<Result>(id: string | undefined, call: Promise<Result>): Promise<Result> {
    const row = this.rows.value.find(({ items }) => items.some((item) => item.id === id));
    if (id && row) this.answered.set(id, row.key);
    return call.catch((error: unknown) => {
      this.answered.delete(id ?? "");
      throw error;
    });
  }

  /** Goes to the next thing that waits after the one last visited, and wraps round at the end. */
  next(step: 1 | -1): void {
    const inOrder = (stops: string[]): string[] => (step > 0 ? stops : stops.toReversed());
    const { stop = "", among = [] } = this.last ?? {};
    const now = inOrder(this.stops());
    // The last stop has gone if it was answered, and then its place among the others says what comes next.
    const order = now.includes(stop) ? now : inOrder(among);
    const passed = order.slice(0, order.indexOf(stop) + 1).findLast((other) => now.includes(other));
    const from = now.indexOf(passed ?? "") + 1;
    this.show([...now.slice(from), ...now.slice(0, from)].find((other) => !this.isAnswered(other)));
  }

  noteFocus(stop: string): void {
    this.last = { stop, among: this.stops() };
  }

  private stops(): string[] {
    return this.waiting.value.flatMap(({ key, items }) => (items.length > 0 ? items.map(({ id }) => id) : key));
  }

  /** A row goes on needing the person for a moment after its last item has gone. */
  private isAnswered(stop: string): boolean {
    const asks = this.waiting.value.some(({ key, state }) => key === stop && state === "needs_you");
    return this.answered.has(stop) || (asks && [...this.answered.values()].includes(stop));
  }

  rowOf(agentId: string | undefined): Row | undefined {
    return this.rows.value.find(({ key }) => key === agentId);
  }

  /** Names an item's sender, by its title too if it is a known agent. */
  senderOf({ agentId, source }: Pick<PendingItem, "agentId" | "source">): string {
    const row = this.rowOf(agentId);
    return row ? `${row.title} · ${source}` : source;
  }

  /** Returns the row of the agent that runs in the pane. A sandbox can claim any pane, so it has none. */
  agentIn(paneKey: string): Row | undefined {
    return this.byPane.value.get(paneKey)?.find(({ agent }) => agent?.paneId);
  }
}

function withFirst(rows: Row[], itemId?: string): Row[] {
  const row = rows.find((row) => holdsStop(row, itemId));
  if (!row) return rows;
  const items = row.items.toSorted((a, b) => Number(b.id === itemId) - Number(a.id === itemId));
  return [{ ...row, items }, ...rows.filter((other) => other !== row)];
}
