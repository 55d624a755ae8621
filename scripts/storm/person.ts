import type { PendingItem } from "../../src/attention/kinds/table.ts";
import type { PairedWindow } from "../../test/support/paired-window.ts";
import type { Ledger } from "./ledger.ts";
import { answerersOf, decisionOn, replyTo } from "./replies.ts";
import { pairOf, readReview } from "./reviews.ts";
import { GLANCE_MS, type Viewer } from "./viewer.ts";
import { siteName } from "./world.ts";

/** How long the person waits for an item's other window, or for the other review of its pair. */
const TOGETHER_MS = 1000;
/** After this long, the person answers an item wherever it shows. */
const PATIENCE_MS = 4000;

/** An answer that is ready. `click` returns whether the listener said that the machine has it, or only kept it. */
export interface Prepared {
  words: string;
  click(): Promise<boolean>;
}

interface Sighting {
  item: PendingItem;
  token: string;
  listener: string;
  window: PairedWindow;
}

function tokenIn(item: PendingItem): string {
  if (item.kind === "permission") return item.payload.command ?? "";
  return item.kind === "question" ? item.payload.question : item.kind === "review" ? item.payload.title : item.id;
}

/** Sits at both listeners' windows, and answers everything. */
export class Person {
  /** By listener and item. */
  private readonly busy = new Map<string, Promise<unknown>>();
  private firstSeen = new Map<string, number>();

  constructor(
    private readonly viewers: readonly Viewer[],
    private readonly ledger: Ledger,
  ) {}

  async answerAll(signal: AbortSignal): Promise<void> {
    for (; !signal.aborted; await Bun.sleep(GLANCE_MS)) this.glance();
    await Promise.all(this.busy.values());
  }

  private glance(): void {
    const present = this.viewers.filter(({ window, listener }) => window && !listener.asleep);
    const sightings = present.flatMap((viewer) => {
      const window = viewer.connected();
      return window.world.pending.map((item) => ({ item, token: tokenIn(item), listener: viewer.name, window }));
    });
    const groups = Map.groupBy(sightings, ({ item, token }) => (pairOf(item) ?? [token]).join());
    this.firstSeen = new Map([...groups.keys()].map((key) => [key, this.firstSeen.get(key) ?? Date.now()]));
    const wantedFor = (token: string): string[] =>
      answerersOf(token).filter((name) => present.some((viewer) => viewer.name === name));
    for (const [key, group] of groups) {
      const [tokens, age] = [key.split(","), Date.now() - (this.firstSeen.get(key) ?? 0)];
      const shows = (token: string, listener: string): boolean =>
        group.some((one) => one.token === token && one.listener === listener);
      const isWhole = tokens.every((token) => wantedFor(token).every((listener) => shows(token, listener)));
      const due = group.filter(({ item, token, listener }) => {
        if (this.busy.has(listener + item.id)) return false;
        const wanted = wantedFor(token);
        // Only the listener that took a forward shows it.
        if (item.kind === "forward" || wanted.length === 0 || age > PATIENCE_MS) return true;
        return wanted.includes(listener) && (isWhole || age > TOGETHER_MS);
      });
      if (new Set(due.map(({ token }) => token)).size > 1) this.ledger.add("pairs", key);
      if (due.length > 0) this.answerTogether(due);
    }
  }

  /** Prepares every answer, and then gives them all in the same moment. */
  private answerTogether(due: readonly Sighting[]): void {
    const preparing = due.map((sighting) => this.prepare(sighting));
    const ready = Promise.race([Promise.allSettled(preparing), Bun.sleep(TOGETHER_MS)]);
    for (const [at, { item, token, listener }] of due.entries()) {
      const answering = ready.then(async () => {
        const { words, click } = await (preparing[at] as Promise<Prepared>);
        const fate = await click().then(
          (isGiven) => (isGiven ? "given" : "kept"),
          () => "refused",
        );
        this.ledger.add("answers", token, item.kind, listener, words, fate);
      });
      // A listener may die at any step, and the item is then still open at a later glance. Otherwise the window
      // learns only a moment later that it has gone.
      const resting = answering.catch(() => {}).then(() => Bun.sleep(GLANCE_MS * 5));
      this.busy.set(
        listener + item.id,
        resting.then(() => this.busy.delete(listener + item.id)),
      );
    }
  }

  private async prepare({ item, token, listener, window }: Sighting): Promise<Prepared> {
    const giving = (answer: unknown, words: string): Prepared => ({
      words,
      click: () => window.api.pending.answer({ id: item.id, answer }),
    });
    if (item.kind === "permission") {
      const decision = decisionOn(token, listener);
      if (decision?.behavior === "allow") this.ledger.add("allowed", token);
      return giving(decision, decision?.message ?? decision?.behavior ?? "");
    }
    if (item.kind !== "question" && item.kind !== "review") return giving(null, "");
    this.ledger.add("shown", token, listener, item.id, siteName(item.machine));
    if (item.kind === "review") return readReview(item, listener, window, this.ledger);
    return giving(replyTo(token, listener), replyTo(token, listener));
  }
}
