import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { pause } from "../../async/abort.ts";
import { Changes } from "../../async/changes.ts";
import { messageOf } from "../../protocol/errors.ts";
import { textPieces } from "../../rpc/flow.ts";
import type { DraftHeading, DraftSummary } from "../../store/drafts.ts";
import { isClosure, type ListenerLink } from "./link.ts";

/** The keeper rests this many times as long as a write took, so that a large file is not sent at every key. */
const REST_FACTOR = 4;
const RETRY_MS = 5000;
const LEFT_KEY = "ovvi.drafts";

export interface Draft {
  text: string;
  meta?: string;
}

/** Sends what the person types to the listener to be stored, in order, and again after a reconnect. */
export class DraftKeeper {
  /** The keys of the drafts that a text box in this window shows. */
  readonly inUse = signal<readonly string[]>([]);
  /** Whether closing the page now would lose something. */
  readonly hasUnsent = signal(false);
  /** The listener's list, which lags behind this window, without the drafts that have been dropped here. */
  readonly listed: ReadonlySignal<DraftSummary[]>;
  private readonly dropping = signal<readonly string[]>([]);
  /** Changes that the listener has not yet confirmed. Null drops a draft. */
  private readonly unsent = new Map<string, { heading: DraftHeading; text: string } | null>();
  private forgotten = false;
  private readonly changes = new Changes();

  constructor(
    private readonly link: ListenerLink,
    stored: ReadonlySignal<readonly DraftSummary[]>,
    private readonly warn: (text: string) => void,
  ) {
    this.listed = computed(() => stored.value.filter(({ key }) => !this.dropping.value.includes(key)));
    this.changes.listen(() => {
      const dropping = [...this.unsent].flatMap(([key, draft]) => (draft ? [] : key));
      if (dropping.length > 0 || this.dropping.peek().length > 0) this.dropping.value = dropping;
      this.hasUnsent.value = [...this.unsent.values()].some((draft) => draft !== null);
    }, new AbortController().signal);
    // A page can close before its last edits reach the listener, so the browser's next page sends them.
    for (const [key, draft] of JSON.parse(localStorage.getItem(LEFT_KEY) ?? "[]")) this.unsent.set(key, draft);
    localStorage.removeItem(LEFT_KEY);
    addEventListener(
      "pagehide",
      () => !this.forgotten && this.unsent.size > 0 && localStorage.setItem(LEFT_KEY, JSON.stringify([...this.unsent])),
    );
    link.whileOpen((signal) => this.send(signal));
  }

  keep(heading: DraftHeading, text: string): void {
    this.unsent.set(heading.key, { heading, text });
    this.changes.announce();
  }

  drop(key: string): void {
    this.unsent.set(key, null);
    this.changes.announce();
  }

  /** Drops the unsent changes, and stops any more from being written to this browser's storage. */
  forget(): void {
    this.forgotten = true;
    this.unsent.clear();
  }

  async read(key: string): Promise<Draft | undefined> {
    const own = this.unsent.get(key);
    if (own !== undefined) return own ? { text: own.text, meta: own.heading.meta } : undefined;
    const [head, ...pieces] = await Array.fromAsync(
      this.link.stream("drafts.read", { key }, new AbortController().signal),
    );
    return typeof head === "object" ? { ...head, text: pieces.join("") } : undefined;
  }

  private async send(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      if (this.unsent.size === 0) await this.changes.next(signal);
      const start = performance.now();
      try {
        for (const key of [...this.unsent.keys()]) await this.write(key, signal);
        await pause((performance.now() - start) * REST_FACTOR, signal);
      } catch (error) {
        if (!isClosure(error)) this.warn(`The listener cannot keep what you type: ${messageOf(error)}`);
        await pause(RETRY_MS, signal);
      }
    }
  }

  private async write(key: string, signal: AbortSignal): Promise<void> {
    const draft = this.unsent.get(key);
    async function* pieces(text: string): AsyncGenerator<string> {
      yield* textPieces(text);
    }
    if (draft) await Array.fromAsync(this.link.stream("drafts.keep", draft.heading, signal, pieces(draft.text)));
    else await this.link.call("drafts.drop", { key });
    if (!signal.aborted && this.unsent.get(key) === draft) this.unsent.delete(key);
    this.changes.announce();
  }
}
