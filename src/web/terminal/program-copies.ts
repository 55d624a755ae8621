import { signal } from "@preact/signals";
import { pause } from "../../async/abort.ts";
import { Queue } from "../../async/queue.ts";
import type { PaneRef } from "../../session/ref.ts";
import type { ListenerLink } from "../state/link.ts";

const RETRY_MS = 2000;
/** After Dismiss, a program that goes on copying by itself is offered again only after this long. */
const QUIET_MS = 10_000;

export interface OfferedCopy {
  id: string;
  text: string;
  fault?: string;
}

export interface CopyRules {
  /** Whether the person has just typed or clicked in the terminal, and so has probably asked for the copy. */
  wasAsked(): boolean;
  /** Whether the pane's machine may fill the clipboard with no click. */
  isTrusted(): boolean;
  tellCopied(text: string): void;
}

/** Puts what a pane's program copies on this browser's clipboard, or else holds it as an offer. */
export class ProgramCopies {
  readonly offered = signal<OfferedCopy | undefined>(undefined);
  private latest?: OfferedCopy;
  private closings?: Queue<string>;
  private quietUntil = 0;
  private showing?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly link: Pick<ListenerLink, "stream">,
    private readonly at: PaneRef,
    private readonly rules: CopyRules,
  ) {}

  async follow(signal: AbortSignal): Promise<void> {
    do {
      const closings = new Queue<string>();
      this.closings = closings;
      try {
        return await this.read(signal, closings);
      } catch {
        // The terminal's own stream fails too, and shows the reason.
      } finally {
        closings.end();
      }
    } while (await pause(RETRY_MS, signal));
  }

  async accept(copy: OfferedCopy): Promise<void> {
    await navigator.clipboard.writeText(copy.text);
    this.rules.tellCopied(copy.text);
    this.close(copy);
  }

  dismiss(copy: OfferedCopy): void {
    this.quietUntil = performance.now() + QUIET_MS;
    this.close(copy);
  }

  private async read(signal: AbortSignal, closings: Queue<string>): Promise<void> {
    let text = "";
    for await (const event of this.link.stream("terminal.copies", { at: this.at }, signal, closings)) {
      if ("piece" in event) text += event.piece;
      else {
        this.hear("id" in event ? { ...event, text } : undefined);
        text = "";
      }
    }
  }

  private hear(copy: OfferedCopy | undefined): void {
    this.latest = copy;
    this.offered.value = undefined;
    clearTimeout(this.showing);
    if (!copy) return;
    const offer = (): void => {
      if (this.latest === copy) this.offered.value = copy;
    };
    if (!this.rules.wasAsked()) this.showing = setTimeout(offer, this.quietUntil - performance.now());
    else if (copy.fault || !this.rules.isTrusted()) offer();
    // A browser can refuse a page that writes the clipboard outside a click.
    else this.accept(copy).catch(offer);
  }

  private close(copy: OfferedCopy): void {
    this.closings?.push(copy.id);
    if (this.latest === copy) this.hear(undefined);
  }
}
