import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { messageOf } from "../../protocol/errors.ts";
import { isClosure, type ListenerLink } from "./link.ts";
import type { Row } from "./rows.ts";
import { type PlacedPane, paneKey, type WorldState } from "./world.ts";

/** The card of an agent's Changes, which the listener makes when the person first looks. */
export class ChangesCard {
  private readonly reply = signal<{ agent: string; key?: string; fault?: string } | undefined>(undefined);
  private readonly tries = signal(0);
  private readonly own = computed(() =>
    this.reply.value?.agent === this.wantedBy.value?.key ? this.reply.value : undefined,
  );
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
      const { key, machine = "", agent, items = [] } = wantedBy.value ?? {};
      // The card of a review that has ended stays, because it says what became of the verdict.
      review = items.findLast(({ kind }) => kind === "review")?.id ?? review;
      const isReached = link.state.value === "open" && world.machine(machine)?.state === "connected";
      if (!isWriting.value) work = JSON.stringify([agent?.folder, agent?.branch, review]);
      return key && isReached ? `${key} ${this.tries.value} ${work}` : undefined;
    });
    effect(() => {
      const agent = cause.value && wantedBy.peek()?.key;
      if (!agent) return undefined;
      const asked = new AbortController();
      link.call("cards.changes", { agent }, asked.signal).then(
        (at) => {
          this.reply.value = { agent, key: paneKey(at) };
        },
        (error: unknown) => {
          if (!asked.signal.aborted && !isClosure(error)) this.reply.value = { agent, fault: messageOf(error) };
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
