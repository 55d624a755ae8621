import { batch, computed, effect, signal } from "@preact/signals";
import type { Notice } from "../../attention/notices.ts";
import { isUnseen, waits } from "../../protocol/agent-state.ts";
import { HOME } from "./route.ts";
import type { Router } from "./router.ts";
import { type Row, rowIdentity, rowsOf, withItemHeld, withReplyHeld } from "./rows.ts";
import type { Screen } from "./screen.ts";
import type { Selection } from "./selection.ts";
import type { WorldState } from "./world.ts";

/** The rows of Home, which say who needs the person, and the person's position among them. */
export class HomeState {
  readonly rows = computed((): Row[] => {
    const { agents, panes, pendingShown, missed, typingIn } = this.world;
    const at = this.router.at.value;
    const listed = rowsOf(agents.value, panes.value, pendingShown.value, missed.value);
    const rows = withReplyHeld(listed, this.drawn, at?.name === "chat" ? at.row : this.replyingTo.value);
    this.drawn = withFirst(withItemHeld(rows, this.drawn, typingIn.value?.id), this.linked.value);
    return this.drawn;
  });
  private drawn: Row[] = [];
  /** The identity of the row whose box has the focus. */
  readonly replyingTo = signal<string | undefined>(undefined);
  /** Maps each item that the person has just answered to its row's key. The row itself changes a moment later. */
  private readonly answered = new Map<string, string>();
  /** The item that a link led to. It comes first, where nothing that loads later can push it out of view. */
  readonly linked = signal<string | undefined>(undefined);
  /** Whether the last link named an item that this page does not have. */
  readonly linkMissed = signal(false);
  /** Why the card of the review that the last link named could not be shown. */
  readonly linkFault = signal<string | undefined>(undefined);
  readonly waiting = computed((): Row[] => this.rows.value.filter(waits));
  /** The rows of each pane, by the pane's key. */
  readonly byPane = computed(() => Map.groupBy(this.rows.value, ({ placed }) => placed?.key));
  /** The key of the row that should take the focus next. */
  readonly wanted = signal<string | undefined>(undefined);
  /** The row whose conversation is shown in place of the list. */
  readonly reading = computed((): Row | undefined => {
    const at = this.router.at.value;
    return at?.name === "chat"
      ? this.rows.value.find((row) => row.key === at.row || rowIdentity(row) === at.row)
      : undefined;
  });
  /** The key of the row that last had the focus. */
  last?: string;

  /** The rows whose turn has ended unseen, and whose pane or conversation is now on the screen. */
  readonly newlySeen = computed((): Row[] =>
    this.rows.value.filter((row) => {
      const read = this.reading.value === row;
      return isUnseen(row) && (read || (row.placed !== undefined && this.screen.inView.value.includes(row.placed)));
    }),
  );

  constructor(
    private readonly world: WorldState,
    private readonly router: Router,
    selection: Selection,
    private readonly screen: Screen,
  ) {
    // Once Home lists an agent, the person is watching it, so the first tab to appear must not replace Home.
    effect(() => {
      if (selection.home.value && world.agents.value.some(({ since }) => since !== undefined)) selection.stayHome();
    });
    this.waiting.subscribe((waiting) => {
      for (const [id, row] of this.answered) if (!waiting.some(({ key }) => key === row)) this.answered.delete(id);
    });
  }

  show(row?: Row): void {
    batch(() => {
      this.router.go(HOME);
      this.wanted.value = row?.key;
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

  /** Goes to the next waiting row after the one last visited, and wraps round at the end. */
  next(step: 1 | -1): void {
    const all = this.waiting.value;
    const waiting = step > 0 ? all : all.toReversed();
    const from = waiting.findIndex(({ key }) => key === this.last) + 1;
    this.show([...waiting.slice(from), ...waiting.slice(0, from)].find((row) => !this.isAnswered(row)));
  }

  private isAnswered({ key, items }: Row): boolean {
    return [...this.answered.values()].includes(key) && items.every(({ id }) => this.answered.has(id));
  }

  /** Returns the row of the agent whose state the notice reports. */
  rowOf({ key }: Notice): Row | undefined {
    return this.rows.value.find((row) => row.key === key);
  }

  /** Works like `rowOf`, but also finds the agent that wrote a notice itself. */
  senderOf({ agentId }: Notice): Row | undefined {
    return this.rows.value.find(({ key }) => key === agentId);
  }
}

function withFirst(rows: Row[], itemId?: string): Row[] {
  const row = rows.find(({ items, missed }) => [...items, ...missed].some(({ id }) => id === itemId));
  if (!row) return rows;
  const items = row.items.toSorted((a, b) => Number(b.id === itemId) - Number(a.id === itemId));
  return [{ ...row, items }, ...rows.filter((other) => other !== row)];
}
