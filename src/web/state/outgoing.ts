import { signal } from "@preact/signals";
import type { AgentView } from "../../agents/view.ts";
import { pause } from "../../async/abort.ts";
import { Changes } from "../../async/changes.ts";
import { messageOf } from "../../protocol/errors.ts";
import { isClosure, type ListenerLink } from "./link.ts";

const KEY = "ovvi.message ";
const RETRY_MS = 1000;
/** The listener's own listing of a message can come just after its reply. */
const LISTED_MS = 500;
/** An older message goes back to the person. An id that names only a pane may soon be another agent's. */
const [STALE_MS, STALE_IN_PANE_MS] = [3_600_000, 30_000];
const DOUBT = "The connection dropped as you sent it, so look at the conversation before you send it again.";

export interface OwnMessage {
  id: string;
  agent: string;
  /** The key of the draft whose box it came from. */
  box: string;
  text: string;
  time: number;
  /** The agent has no hooks, and is known only by its pane. */
  inPane?: boolean;
  /** A call has begun, so the listener may have it. */
  tried?: boolean;
  /** The listener has stored it. */
  stored?: boolean;
  /** Set once it is the person's again. `why` says why it was refused. */
  back?: { why?: string };
}

/**
 * The messages between this window's boxes and the listener. Each is in the browser's storage from the moment that it
 * leaves its box, and is sent again with the same id after a reload or a reconnect, so none is lost or doubled.
 */
export class Outgoing {
  /** The messages, oldest first. */
  readonly all = signal<readonly OwnMessage[]>([]);
  private readonly changes = new Changes();

  constructor(private readonly link: ListenerLink) {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(KEY));
    const left: OwnMessage[] = keys.map((key) => JSON.parse(localStorage.getItem(key) ?? "{}"));
    this.all.value = left.sort((a, b) => a.time - b.time);
    link.whileOpen((signal) => this.run(signal));
  }

  /** Throws if the browser cannot store the message. */
  send({ id: agent, paneId }: AgentView, box: string, text: string): void {
    this.put({
      id: crypto.randomUUID(),
      agent,
      inPane: agent === paneId,
      box,
      text,
      time: Math.max(Date.now(), (this.all.peek().at(-1)?.time ?? 0) + 1),
    });
    this.changes.announce();
  }

  /** Offers text to a box, which takes it as soon as it is on the screen. */
  giveBack(box: string, text: string): void {
    this.put({ id: crypto.randomUUID(), agent: "", box, text, time: Date.now(), back: {} });
  }

  /** Gives a message back to its box, unless the listener may have it. */
  takeBack(id: string): void {
    const message = this.all.peek().find((one) => one.id === id);
    if (message && !message.tried) this.put({ ...message, time: Date.now(), back: {} });
  }

  remove(id: string): void {
    localStorage.removeItem(KEY + id);
    this.all.value = this.all.peek().filter((one) => one.id !== id);
  }

  private put(message: OwnMessage): void {
    if (message.stored) localStorage.removeItem(KEY + message.id);
    else localStorage.setItem(KEY + message.id, JSON.stringify(message));
    this.all.value = [...this.all.peek().filter(({ id }) => id !== message.id), message].sort(
      (a, b) => a.time - b.time,
    );
  }

  private async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const next = this.all.peek().find(({ stored, back }) => !stored && !back);
      if (!next) await this.changes.next(signal);
      else if (!(await this.store(next))) await pause(RETRY_MS, signal);
    }
  }

  /** Returns false if it must be tried again. */
  private async store(message: OwnMessage): Promise<boolean> {
    const { id, agent, text, time, inPane, tried } = message;
    try {
      if (Date.now() - time > (inPane ? STALE_IN_PANE_MS : STALE_MS))
        throw new Error("This window was not connected in time to send this.");
      this.put({ ...message, tried: true });
      await this.link.call("agents.send", { id, agent, text });
      this.put({ ...message, tried: true, stored: true });
      setTimeout(() => this.remove(id), LISTED_MS);
    } catch (error) {
      if (isClosure(error)) return false;
      this.put({ ...message, back: { why: tried ? `${messageOf(error)} ${DOUBT}` : messageOf(error) } });
    }
    return true;
  }
}
