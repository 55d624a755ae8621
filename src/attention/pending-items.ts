import * as v from "valibot";
import { Changes } from "../async/changes.ts";
import type { Slot } from "../machine/contract.ts";
import { OvviError } from "../protocol/errors.ts";
import { shorten } from "../protocol/text.ts";
import type { PendingRecord, PendingRecords } from "../store/pending.ts";
import { fairShare } from "./fair-share.ts";
import { isPendingKind, PENDING_KINDS, type PendingItem } from "./kinds/table.ts";

/** Limits for each mailbox. Past the first, a waiting caller is refused. Past the second, a detached one queues. */
const [MAX_OPEN, MAX_OPEN_DETACHED] = [100, 400];
const SHORTEST_ID = 4;
/** An answer that its machine has not taken by then is kept, and sent when it can be. */
const SENDING_MS = 3000;
const ENDED = "that has been answered or withdrawn";
const LOST = "your answer was not used, because that had just been answered elsewhere, or withdrawn";

/** What became of an answer. It is `lost` if the item ended first, and `kept` while its machine cannot take it. */
export type Fate = "sent" | "lost" | "kept";

/**
 * Everything that waits for the person. An item stays until its request is answered, so that neither a restart nor a
 * dead link loses the person's answer.
 */
export class PendingItems {
  readonly changes = new Changes();
  private readonly items = new Map<string, PendingItem>();
  /** Text that is too large or too private for the store, by item id. */
  private readonly attachments = new Map<string, string>();
  private readonly unsent = new Set<string>();
  private readonly fateReaders = new Set<(id: string, fate: Fate) => void>();
  private readonly senders = new Map<string, (fate: Fate) => void>();

  constructor(private readonly records: PendingRecords) {
    for (const record of records.all()) if (isValidItem(record)) this.items.set(record.id, record);
    for (const { id, kind, outcome } of this.all()) if (outcome && PENDING_KINDS[kind].shared) this.unsent.add(id);
  }

  /** Returns the items, oldest first. */
  all(): PendingItem[] {
    return [...this.items.values()];
  }

  get(id: string): PendingItem | undefined {
    return this.items.get(id);
  }

  open(): PendingItem[] {
    return this.all().filter(isOpen);
  }

  /** Returns at most `count` open items, taking the oldest from each machine's two mailboxes in turn. */
  oldest(count: number): PendingItem[] {
    return fairShare(this.open(), count, ({ machineId, request }) => `${request.mailbox} ${machineId}`);
  }

  isOpen(id: string): boolean {
    const item = this.items.get(id);
    return item !== undefined && isOpen(item);
  }

  isCrowded(machineId: string, mailbox: Slot["mailbox"]): boolean {
    return this.items.size >= MAX_OPEN_DETACHED && this.countOpen(machineId, mailbox) >= MAX_OPEN_DETACHED;
  }

  ofRequest(machineId: string, { mailbox, id }: Slot): PendingItem | undefined {
    return this.all().find(
      (item) => item.request.id === id && item.request.mailbox === mailbox && item.machineId === machineId,
    );
  }

  attachment(id: string): string | undefined {
    return this.attachments.get(id);
  }

  /** A request waits for one item at a time, so the new item replaces the request's earlier item. */
  add(item: PendingItem, attachment?: string): void {
    if (this.items.has(item.id)) throw new OvviError("failed", "something with this request's id is open already");
    if (!item.detached && this.countOpen(item.machineId, item.request.mailbox) >= MAX_OPEN) {
      throw new OvviError("rate_limited", `${MAX_OPEN} requests from ${item.machine} wait for the person already`);
    }
    this.forget(item.machineId, item.request);
    if (attachment !== undefined) this.attachments.set(item.id, attachment);
    this.put(item);
  }

  /** Adds an item that its machine lists, unless another has its id. Each kind has a limit of its own. */
  adopt(item: PendingItem): boolean {
    if (this.items.has(item.id)) return false;
    const limit = MAX_OPEN + (item.kind === "permission" ? 0 : MAX_OPEN_DETACHED);
    if (this.countOpen(item.machineId, item.request.mailbox, item.kind) >= limit)
      throw new OvviError("rate_limited", `${limit} such requests from ${item.machine} wait for the person already`);
    this.put(item);
    return true;
  }

  /** Waits for the person's answer. The item is withdrawn when `signal` aborts. */
  async answerTo({ id, kind }: PendingItem, signal: AbortSignal): Promise<unknown> {
    for await (const _ of this.changes.follow(signal)) if (!this.items.has(id) || this.items.get(id)?.outcome) break;
    const item = this.items.get(id);
    const { refusals } = PENDING_KINDS[kind];
    if (typeof item?.outcome === "object") return item.outcome.answer;
    if (item?.outcome === "declined") throw new OvviError("declined", refusals.declined);
    if (item) this.put({ ...item, outcome: "withdrawn" });
    throw signal.reason instanceof OvviError ? signal.reason : new OvviError("timeout", refusals.timeout);
  }

  /** Records the person's answer, or their refusal if `given` is null. Returns the answer as it is stored. */
  answer(id: string, given: unknown): unknown {
    const item = this.items.get(id);
    if (!item || !isOpen(item)) throw new OvviError("bad_argument", ENDED);
    const answer = given === null ? null : checkedAnswer(item, given);
    this.put({ ...item, outcome: answer === null ? "declined" : { answer } });
    return answer;
  }

  /**
   * Waits until the machine has taken the answer that was just recorded, and throws if another listener's came first.
   * Returns false if the answer is kept until the machine can take it.
   */
  async sent(id: string): Promise<boolean> {
    const item = this.items.get(id);
    if (!item || !PENDING_KINDS[item.kind].shared) return true;
    const { promise, resolve } = Promise.withResolvers<Fate>();
    const timer = setTimeout(() => this.report(id, "kept"), SENDING_MS);
    this.senders.set(id, resolve);
    const fate = await promise.finally(() => clearTimeout(timer));
    if (fate === "lost") throw new OvviError("bad_argument", LOST);
    return fate === "sent";
  }

  /** Returns the items whose answer their machine has not yet been able to take. */
  kept(): PendingItem[] {
    return this.all().filter(({ id, outcome }) => this.unsent.has(id) && outcome !== "withdrawn");
  }

  /** Calls `reader` with what becomes of each answer, however long that takes. */
  onFate(reader: (id: string, fate: Fate) => void): void {
    this.fateReaders.add(reader);
  }

  /** Returns whether someone waited in `sent` to hear this. */
  report(id: string, fate: Fate): boolean {
    if (fate === "kept" && this.items.get(id)?.outcome && !this.unsent.has(id)) {
      this.unsent.add(id);
      this.changes.announce();
    }
    for (const reader of this.fateReaders) reader(id, fate);
    this.senders.get(id)?.(fate);
    return this.senders.delete(id);
  }

  /** Records an answer from `ovvi answer`, where the first few characters of an id are enough. */
  answerByVerb(id: string, text: string | null): { id: string; answer: string | null } {
    const [item, another] = this.open().filter((open) => isIdStart(id, open.id));
    const refuse = (fault: string): OvviError => new OvviError("bad_argument", fault);
    if (!item)
      throw refuse(`no question ${shorten(id, 40)} is open; it may be answered or withdrawn (see \`ovvi inbox\`)`);
    if (another) throw refuse(`${id} begins the ids of several questions; give more of it`);
    const { byVerb } = PENDING_KINDS[item.kind];
    if (!byVerb) throw refuse(`${id} takes a click in the window, which \`ovvi window\` opens`);
    const answer = this.answer(item.id, text === null ? null : byVerb.parse(text));
    return { id: item.id, answer: typeof answer === "string" ? answer : text };
  }

  /** Replaces an item with one that says more exactly what it is about. */
  amend(item: PendingItem): void {
    if (this.isOpen(item.id)) this.put(item);
  }

  /** Withdraws an item that was settled in another way. Its request ends as if it had timed out. */
  withdraw(id: string): void {
    const item = this.items.get(id);
    if (item && !item.outcome) this.put({ ...item, outcome: "withdrawn" });
  }

  /** Removes a request's item, once the request has its answer. */
  forget(machineId: string, slot: Slot): void {
    const own = this.ofRequest(machineId, slot);
    if (own) this.removeWhere((item) => item === own);
  }

  removeWhere(test: (item: PendingItem) => boolean): void {
    for (const { id } of this.all().filter(test)) {
      this.records.remove(id);
      this.items.delete(id);
      this.attachments.delete(id);
      this.unsent.delete(id);
      this.changes.announce();
    }
  }

  private countOpen(machineId: string, mailbox: Slot["mailbox"], kind?: string): number {
    return this.open().filter(
      (item) => item.machineId === machineId && item.request.mailbox === mailbox && item.kind === (kind ?? item.kind),
    ).length;
  }

  private put(item: PendingItem): void {
    this.records.put(item);
    this.items.set(item.id, item);
    this.changes.announce();
  }
}

function isOpen({ outcome, deadline }: PendingItem): boolean {
  return outcome === undefined && deadline > Date.now();
}

function isValidItem(record: PendingRecord): record is PendingItem {
  if (!isPendingKind(record.kind)) return false;
  const { payload, answer } = PENDING_KINDS[record.kind];
  return v.is(payload, record.payload) && (typeof record.outcome !== "object" || v.is(answer, record.outcome.answer));
}

function checkedAnswer({ kind, payload }: PendingItem, given: unknown): unknown {
  const { answer, accept } = PENDING_KINDS[kind];
  const parsed = v.safeParse(answer, given);
  if (!parsed.success) throw new OvviError("bad_argument", `that is not an answer to a ${kind}`);
  return accept ? accept(payload, parsed.output) : parsed.output;
}

/** Whether what the person typed is enough of an id to name it. */
export function isIdStart(typed: string, id: string): boolean {
  return typed.length >= SHORTEST_ID && id.startsWith(typed.toLowerCase());
}
