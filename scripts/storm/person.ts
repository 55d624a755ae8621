import { Database } from "bun:sqlite";
import type { PendingItem } from "../../src/attention/kinds/table.ts";
import { PendingItems } from "../../src/attention/pending-items.ts";
import { connectControl } from "../../src/listener/control/socket.ts";
import { PendingRecords } from "../../src/store/pending.ts";
import type { Listener } from "./world.ts";

const GLANCE_MS = 100;

export function replyTo(question: string): string {
  return `re: ${question}`;
}

/** Answers every question, with words that fit only that one. */
export class Person {
  /** Where each question was put: the listener and the request's id. */
  readonly seen = new Map<string, Set<string>>();
  /** The ids of the answers that a listener accepted. */
  readonly answered = new Set<string>();

  async answerAll(listener: Listener, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      // The listener may die at any step. The question is then still open at the next glance.
      await this.glance(listener).catch(() => {});
      await Bun.sleep(GLANCE_MS);
    }
  }

  private async glance(listener: Listener): Promise<void> {
    const open = openQuestions(listener);
    for (const {
      id,
      payload: { question },
    } of open) {
      this.seen.set(question, (this.seen.get(question) ?? new Set<string>()).add(`${listener.name} ${id}`));
    }
    const control = open.length > 0 && (await connectControl(listener.state));
    if (!control) return;
    await Promise.allSettled(
      open.map(async ({ id, payload: { question } }) => {
        await control.questions.answer({ id, text: replyTo(question) });
        this.answered.add(id);
      }),
    );
    control.caller.close("all are answered");
  }
}

function openQuestions({ state }: Listener): PendingItem<"question">[] {
  using database = new Database(`${state}/ovvi.sqlite`, { readonly: true });
  return new PendingItems(new PendingRecords(database)).open().filter((item) => item.kind === "question");
}
