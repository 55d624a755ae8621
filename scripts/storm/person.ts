import type { PendingItem } from "../../src/attention/kinds/table.ts";
import { PairedWindow } from "../../test/support/paired-window.ts";
import { outcomeOf, verdictOn } from "../../test/support/verdict.ts";
import type { Ledger } from "./ledger.ts";
import { type Listener, siteName } from "./world.ts";

const GLANCE_MS = 40;

export function replyTo(question: string): string {
  return `re: ${question}`;
}

/** Sits at one listener's window, and answers everything with words that fit only that one item. */
export class Person {
  window?: PairedWindow;
  private readonly busy = new Map<string, Promise<unknown>>();

  constructor(
    readonly listener: Listener,
    private readonly ledger: Ledger,
  ) {}

  async answerAll(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      // The listener may die at any step. The item is then still open at a later glance.
      await this.glance().catch(() => {});
      await Bun.sleep(GLANCE_MS);
    }
    await Promise.all(this.busy.values());
  }

  private async glance(): Promise<void> {
    if (this.window?.socket.readyState !== WebSocket.OPEN) {
      this.window = undefined;
      // Out of view, so that notifications go to the desktop, where they can be counted.
      this.window = await PairedWindow.connect(this.listener.pass, { visible: false, active: false });
    }
    const { window } = this;
    window.events.length = 0;
    for (const item of window.world.pending) {
      // The reviews of one file share their comments, and are answered in turn.
      const key = item.kind === "review" ? item.payload.scope : item.id;
      if (this.busy.has(key)) continue;
      const answering = this.answer(item, window).catch(() => {});
      // The window learns only a moment later that the item has gone.
      const resting = answering.then(() => Bun.sleep(GLANCE_MS * 5));
      this.busy.set(
        key,
        resting.then(() => this.busy.delete(key)),
      );
    }
  }

  private async answer(item: PendingItem, window: PairedWindow): Promise<void> {
    const { ledger, listener } = this;
    const { id } = item;
    const give = (answer: unknown): Promise<unknown> => window.api.pending.answer({ id, answer });
    if (item.kind === "permission") {
      const token = item.payload.command ?? "";
      const lot = Bun.hash.crc32(token) % 3;
      if (lot === 0) ledger.add("allowed", token);
      await give([{ behavior: "allow" }, { behavior: "deny", message: replyTo(token) }, null][lot]);
    } else if (item.kind === "question" || item.kind === "review") {
      const token = item.kind === "question" ? item.payload.question : item.payload.title;
      ledger.add("shown", token, listener.name, id, siteName(item.machine));
      await (item.kind === "question" ? give(replyTo(token)) : this.review(item, window));
      ledger.add("answered", token);
    }
  }

  private async review(item: PendingItem<"review">, { api }: PairedWindow): Promise<void> {
    const { scope, title, arg } = item.payload;
    const text = `on ${title}`;
    await api.review.put({ scope, comment: { id: title, path: arg, side: "new", text } });
    this.ledger.add("comments", text, this.listener.name);
    const lastSent = (await outcomeOf(api, scope))?.time;
    await api.review.send({ ...verdictOn(item, "changes"), note: replyTo(title), lastSent });
  }
}
