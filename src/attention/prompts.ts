import { onAbort } from "../async/abort.ts";
import { Changes } from "../async/changes.ts";
import { OvviError } from "../protocol/errors.ts";
import type { PaneRef } from "../session/ref.ts";

const MAX_PROMPTS = 20;

/** Something that only the person's click in a window can do or allow. */
export interface Prompt {
  id: string;
  /** Who asks, in words and as a pane. */
  source: string;
  at: PaneRef;
  title: string;
  detail: string;
  /** The label of the button that agrees. */
  action: string;
  /** The click also puts the prompt's text on the clipboard. */
  copies: boolean;
}

interface Open {
  prompt: Prompt;
  text?: string;
  settle(agreed: boolean): void;
}

export class Prompts {
  readonly changes = new Changes();
  private readonly open = new Map<string, Open>();

  all(): Prompt[] {
    return [...this.open.values()].map(({ prompt }) => prompt);
  }

  /** Resolves on the click that agrees. The prompt is withdrawn when `signal` aborts. */
  async confirm(wording: Omit<Prompt, "id" | "copies">, signal: AbortSignal, text?: string): Promise<void> {
    if (this.open.size >= MAX_PROMPTS) {
      throw new OvviError("failed", `${MAX_PROMPTS} requests are waiting for the person's click already`);
    }
    const prompt = { ...wording, id: crypto.randomUUID(), copies: text !== undefined };
    const { promise, resolve, reject } = Promise.withResolvers<boolean>();
    const watching = onAbort(signal, () => reject(new OvviError("timeout", "the person did not click in time")));
    this.open.set(prompt.id, { prompt, text, settle: resolve });
    this.changes.announce();
    try {
      if (!(await promise)) throw new OvviError("declined", "the person declined");
    } finally {
      watching.cancel();
      this.open.delete(prompt.id);
      this.changes.announce();
    }
  }

  text(id: string): string | undefined {
    return this.open.get(id)?.text;
  }

  answer(id: string, agreed: boolean): void {
    this.open.get(id)?.settle(agreed);
  }
}
