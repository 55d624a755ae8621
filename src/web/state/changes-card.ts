import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { messageOf } from "../../protocol/errors.ts";
import { isClosure, type ListenerLink } from "./link.ts";
import { type Row, rowIdentity } from "./rows.ts";
import { type PlacedPane, paneKey, type WorldState } from "./world.ts";

/** The card of an agent's Changes, which the listener makes when the person first looks. */
export class ChangesCard {
  private readonly reply = signal<{ agent: string; key?: string; fault?: string } | undefined>(undefined);
  private readonly tries = signal(0);
  private readonly own = computed(() => {
    const [reply, row] = [this.reply.value, this.wantedBy.value];
    return row && reply?.agent === rowIdentity(row) ? reply : undefined;
  });
  readonly placed = computed((): PlacedPane | undefined => this.world.panes.value.get(this.own.value?.key ?? ""));
  readonly fault = computed(() => this.own.value?.fault);

  constructor(
    private readonly world: WorldState,
    link: ListenerLink,
    private readonly wantedBy: ReadonlySignal<Row | undefined>,
    isWriting: ReadonlySignal<boolean>,
  ) {
    // Another branch, or a review that begins, can mean another card, which must not come while the person types.
    let [work, review] = ["", ""];
    const cause = computed(() => {
      const row = wantedBy.value;
      if (!row || link.state.value !== "open" || world.machine(row.machine)?.state !== "connected") return undefined;
      // The card of a review that has ended stays, because it says what became of the verdict.
      review = row.items.findLast(({ kind }) => kind === "review")?.id ?? review;
      if (!isWriting.value) work = JSON.stringify([row.key, row.agent?.folder, row.agent?.branch, review]);
      return `${rowIdentity(row)} ${this.tries.value} ${work}`;
    });
    effect(() => {
      const row = cause.value && wantedBy.peek();
      if (!row) return undefined;
      const [agent, asked] = [rowIdentity(row), new AbortController()];
      link.call("cards.changes", { agent: row.key }, asked.signal).then(
        (at) => {
          this.reply.value = { agent, key: paneKey(at) };
        },
        (error: unknown) => {
          // An agent that has quit keeps the card that it had, for as long as that lasts.
          if (!asked.signal.aborted && !isClosure(error) && !(row.gone && this.placed.peek()))
            this.reply.value = { agent, fault: messageOf(error) };
        },
      );
      return () => asked.abort();
    });
    const isThere = computed(() => this.placed.value !== undefined);
    effect(() => {
      // The card has been closed while the person looks at it.
      if (isThere.value) return () => queueMicrotask(() => this.own.peek() && this.retry());
      return undefined;
    });
  }

  retry(): void {
    this.tries.value++;
  }
}
