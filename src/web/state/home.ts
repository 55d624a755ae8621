import { batch, computed, effect, signal } from "@preact/signals";
import type { Notice } from "../../attention/notices.ts";
import { HOME } from "./route.ts";
import type { Router } from "./router.ts";
import { askingPanes, type Row, rowsOf, waits, withItemHeld } from "./rows.ts";
import type { Screen } from "./screen.ts";
import type { Selection } from "./selection.ts";
import type { WorldState } from "./world.ts";

/** Who needs the person, and where they are in that list. */
export class HomeState {
  readonly rows = computed((): Row[] => {
    const { agents, panes, pendingShown, typingIn } = this.world;
    const rows = rowsOf(agents.value, panes.value, pendingShown.value);
    this.drawn = withFirst(withItemHeld(rows, this.drawn, typingIn.value?.id), this.linked.value);
    return this.drawn;
  });
  private drawn: Row[] = [];
  /** The keys of the rows that the person has just answered, by the item's id. A row says so only a moment later. */
  private readonly answered = new Map<string, string>();
  /** The item that a link led to. It comes first, where nothing that loads later can push it out of view. */
  readonly linked = signal<string | undefined>(undefined);
  /** The last link led to no item that this page has. */
  readonly linkMissed = signal(false);
  readonly waiting = computed((): Row[] => this.rows.value.filter(waits));
  readonly askingPanes = computed(() => askingPanes(this.rows.value));
  /** The row that is owed the keyboard. */
  readonly wanted = signal<string | undefined>(undefined);
  /** The row whose conversation is shown in place of the list. */
  readonly reading = computed((): Row | undefined => {
    const at = this.router.at.value;
    return at?.name === "chat" ? this.rows.value.find(({ key }) => key === at.row) : undefined;
  });
  /** The row that last had the keyboard. */
  last?: string;

  /** Those whose turn has ended unseen, and whose pane or conversation is now on the screen. */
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
    // Once it lists an agent, the person is watching it, and the first tab to appear must not take its place.
    effect(() => {
      if (selection.home.value && world.agents.value.length > 0) selection.stayHome();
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
  async answering(id: string | undefined, call: Promise<unknown>): Promise<void> {
    const row = this.rows.value.find(({ items }) => items.some((item) => item.id === id));
    if (id && row) this.answered.set(id, row.key);
    await call.catch((error: unknown) => {
      this.answered.delete(id ?? "");
      throw error;
    });
  }

  /** Goes to the row that waits after the one last visited, or to the first. */
  next(step: 1 | -1): void {
    const all = this.waiting.value;
    const waiting = step > 0 ? all : all.toReversed();
    const from = waiting.findIndex(({ key }) => key === this.last) + 1;
    this.show([...waiting.slice(from), ...waiting.slice(0, from)].find((row) => !this.isAnswered(row)));
  }

  private isAnswered({ key, items }: Row): boolean {
    return [...this.answered.values()].includes(key) && items.every(({ id }) => this.answered.has(id));
  }

  /** The row whose state a notice tells of. */
  rowOf({ key }: Notice): Row | undefined {
    return this.rows.value.find(({ agent }) => agent?.key === key);
  }

  /** Also the agent that sent a notice in its own words, when only one can have. */
  senderOf(notice: Notice): Row | undefined {
    const alike = this.rows.value.filter(
      ({ agent }) => agent?.machine === notice.at.machine && agent.source === notice.source,
    );
    return this.rowOf(notice) ?? (alike.length === 1 ? alike[0] : undefined);
  }
}

function withFirst(rows: Row[], itemId?: string): Row[] {
  const row = rows.find(({ items }) => items.some(({ id }) => id === itemId));
  if (!row) return rows;
  const items = row.items.toSorted((a, b) => Number(b.id === itemId) - Number(a.id === itemId));
  return [{ ...row, items }, ...rows.filter((other) => other !== row)];
}

export function isUnseen({ agent, state, seen }: Row): boolean {
  return agent !== undefined && !seen && (state === "done" || state === "failed");
}
