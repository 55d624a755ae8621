import * as v from "valibot";
import { Changes } from "../../async/changes.ts";
import type { Machine } from "../../machine/machine.ts";
import { NewMessageSchema, type OutboxNews } from "../../machine/messages.ts";
import { codeOf, meansFull, messageOf } from "../../protocol/errors.ts";
import { type Message, type NewMessage, REMEMBERED_MS } from "../../protocol/message.ts";
import type { UnsentMessage, UnsentMessages } from "../../store/messages.ts";

/** An id alone is not enough, because one machine could list another's. */
export interface MessageRef {
  machine: string;
  id: string;
}

export interface KnownMessage extends Message, MessageRef {
  /** Set while only this listener is known to have the message. */
  unsent?: { tried: boolean; fault?: string };
  /** Why the last attempt to deliver it did not begin, if that takes the person to mend. */
  obstacle?: string;
}

type Unsent = UnsentMessage & { message: NewMessage; fault?: string };

/** Each machine's messages as they were last read, and those that are still on their way to their machine. */
export class Outboxes {
  readonly changes = new Changes();
  private readonly read = new Map<string, OutboxNews>();
  private readonly unsent = new Map<string, Unsent>();
  /** The obstacle of each machine's messages, by machine and id. */
  private readonly obstacles = new Map<string, Map<string, string>>();

  constructor(private readonly records: UnsentMessages) {
    for (const record of records.all())
      if (v.is(NewMessageSchema, record.message)) this.unsent.set(record.id, { ...record, message: record.message });
  }

  /** Returns the messages in the order in which their agents get them. */
  all(): KnownMessage[] {
    const listed = [...this.read].flatMap(([machine, { messages }]) =>
      messages.map((one): KnownMessage => ({ ...one, machine, obstacle: this.obstacles.get(machine)?.get(one.id) })),
    );
    const unsent = [...this.unsent.values()].flatMap(({ id, machine, time, tried, fault, message }) =>
      listed.some((one) => one.id === id && one.machine === machine)
        ? []
        : ({ ...message, id, machine, time, state: "waiting", unsent: { tried, fault } } as const),
    );
    return [...listed, ...unsent];
  }

  find({ machine, id }: MessageRef): KnownMessage | undefined {
    return this.all().find((one) => one.id === id && one.machine === machine);
  }

  /** Whether that process's mod or extension listens. It is undefined if the machine has never been read. */
  listens(machine: string, pid = 0): boolean | undefined {
    return this.read.get(machine)?.listening.includes(pid);
  }

  hear(machine: string, news: OutboxNews): void {
    this.read.set(machine, news);
    const obstacles = this.obstacles.get(machine);
    for (const id of obstacles?.keys() ?? []) if (!news.messages.some((one) => one.id === id)) obstacles?.delete(id);
    this.changes.announce();
  }

  noteObstacle({ machine, id }: MessageRef, why: string | undefined): void {
    const obstacles = this.obstacles.get(machine) ?? new Map<string, string>();
    this.obstacles.set(machine, obstacles);
    if (obstacles.get(id) === why) return;
    if (why === undefined) obstacles.delete(id);
    else obstacles.set(id, why);
    this.changes.announce();
  }

  /** Stores a message until its machine takes it. It throws if the store cannot. */
  add({ machine, id }: MessageRef, message: NewMessage): void {
    const record = { id, machine, message, time: Date.now(), tried: false };
    this.records.put(record);
    this.unsent.set(id, record);
    this.changes.announce();
  }

  dropUnsent(id: string): void {
    this.records.remove(id);
    this.unsent.delete(id);
    this.changes.announce();
  }

  /** Gives a machine its unsent messages, in order. It stops at the first that the machine does not take. */
  async forward(machine: Machine): Promise<void> {
    for (const record of this.unsent.values()) {
      if (record.machine !== machine.id) continue;
      try {
        await this.put(machine, record);
      } catch (error) {
        const fault = meansFull(codeOf(error)) ? "its disk is full" : messageOf(error);
        if (codeOf(error) === "closed" || record.fault === fault) return;
        record.fault = fault;
        return this.changes.announce();
      }
    }
  }

  /** Forgets a machine that has been removed, and returns the texts that never reached it. */
  forget(machine: string): { id: string; text: string }[] {
    const left = [...this.unsent.values()].filter((record) => record.machine === machine);
    for (const table of [this.read, this.obstacles]) table.delete(machine);
    for (const { id } of left) this.dropUnsent(id);
    this.changes.announce();
    return left.map(({ id, message }) => ({ id, text: message.text }));
  }

  private async put(machine: Machine, record: Unsent): Promise<void> {
    const { id, message, time, tried } = record;
    if (!tried) this.records.put({ ...record, tried: true });
    record.tried = true;
    // By then the machine may have delivered the message and forgotten its id.
    const why = tried && Date.now() - time > REMEMBERED_MS ? "The link was cut as this was sent." : undefined;
    const listed = await machine.messages.put({ id, state: why ? "unsure" : "waiting", message: { ...message, why } });
    const news = this.read.get(machine.id);
    if (listed && news && !news.messages.some((one) => one.id === id))
      this.read.set(machine.id, { ...news, messages: [...news.messages, listed] });
    this.dropUnsent(id);
  }
}
