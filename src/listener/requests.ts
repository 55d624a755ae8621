import { awaitUnreadLog } from "../agents/unread-log.ts";
import { pause } from "../async/abort.ts";
import { PENDING_KINDS } from "../attention/kinds/table.ts";
import { requestKey } from "../attention/subject.ts";
import type { Orphan, RequestEvent, Slot, Taken } from "../machine/contract.ts";
import type { Machine } from "../machine/machine.ts";
import { codeOf, messageOf } from "../protocol/errors.ts";
import { TAKE_DEADLINE_MS, YIELD_MS } from "../protocol/limits.ts";
import { DESK, isOnDesk } from "../protocol/pane.ts";
import { proofOf, type Ring } from "../protocol/ring.ts";
import type { FoundAsker } from "../session/provider.ts";
import type { Sessions } from "../session/sessions.ts";
import { WaitingCaller } from "./caller.ts";
import type { ListenerContext } from "./context.ts";
import { NO_RING_S, type Timing, timingOf } from "./deadline.ts";
import { type AnswerDelivery, acrossRedials, deliverAnswer } from "./delivery.ts";
import { journalEntry } from "./journal-line.ts";
import { type LanePlace, Lanes } from "./lanes.ts";
import { OpenItems } from "./open-items.ts";
import { orphanRefusal, resume } from "./orphans.ts";
import { yields } from "./precedence.ts";
import { type Outcome, runRequest } from "./run-request.ts";

/** A request that has waited longer than this for its turn may have lost its caller meanwhile. */
const QUEUED_MS = 50;

/** One connection's view of a machine. */
export interface MachineConnection {
  sessions: Sessions;
  signal: AbortSignal;
}

interface Accepted {
  event: RequestEvent;
  taken: Taken;
  target: FoundAsker;
  timing: Timing;
  resumed: boolean;
}

/** Handles each request of one machine: finds who asks, takes the request, runs it and answers it. */
export class Requests {
  readonly items: OpenItems;
  private readonly held = new Map<string, Promise<void>>();
  private readonly lanes = new Lanes();
  /** Every ticket of this run has this prefix, by which a later run recognises the requests that this run left. */
  private readonly ticketStart: string;
  /** The tickets of the orphans that this run has taken over. */
  private readonly adopted = new Set<string>();
  private newest?: MachineConnection;

  constructor(
    private readonly machine: Machine,
    private readonly listener: ListenerContext,
  ) {
    this.items = new OpenItems(machine, listener);
    this.ticketStart = listener.id + crypto.randomUUID().slice(8, 24);
  }

  /** A request that outlasts its connection runs among the sessions of the next. Orphans outlast the listener too. */
  async moveTo(connection: MachineConnection): Promise<void> {
    this.newest = connection;
    const { pending } = this.listener.services;
    for (const item of pending.all().filter(({ machineId }) => machineId === this.machine.id)) {
      const wait = resume(item, pending, this.machine);
      const start = performance.now();
      const delivery = { kept: true, precious: true };
      if (wait) this.hold(item.request, async () => this.finish(item.request, item, await wait(), start, delivery));
    }
    await this.adoptOrphans(connection).catch((error: unknown) => {
      if (codeOf(error) !== "closed") this.listener.warn(`${this.machine.name}: ${messageOf(error)}`);
    });
  }

  holds(slot: Slot): boolean {
    return this.held.has(requestKey(slot));
  }

  receive(event: RequestEvent, connection: MachineConnection): void {
    // A detached request is never refused once taken, so it stays queued while too much waits for the person.
    if (event.ring?.detached && this.listener.services.pending.isCrowded(this.machine.id, event.mailbox)) return;
    this.hold(event, async () => {
      using place = this.lanes.enter(event);
      if (place) await this.take(event, place, connection);
    });
  }

  async settled(): Promise<void> {
    await Promise.all(this.held.values());
  }

  private hold(slot: Slot, job: () => Promise<void>): void {
    if (this.holds(slot)) return;
    const handling = job()
      .catch((error: unknown) => this.listener.warn(`${this.machine.name}: request ${slot.id}: ${messageOf(error)}`))
      .finally(() => this.held.delete(requestKey(slot)));
    this.held.set(requestKey(slot), handling);
  }

  private async take(event: RequestEvent, place: LanePlace, { sessions, signal }: MachineConnection): Promise<void> {
    const { machine } = this;
    const timing = timingOf(event);
    const target = await findAsker(sessions, event, timing.late || event.ring?.detached === "left");
    if (!target) return;
    if (yields(event, target.session, this.listener)) await pause(YIELD_MS, signal);
    if (signal.aborted) return;
    const ticket = this.ticketStart + crypto.randomUUID().slice(24);
    const taken = await acrossRedials(machine, () => machine.mailbox.take({ ...bareSlot(event), ticket }));
    if (taken) await this.run({ event, taken, target, timing, resumed: false }, place);
  }

  private async adoptOrphans({ sessions, signal }: MachineConnection): Promise<void> {
    const { machine } = this;
    const { pending } = this.listener.services;
    for await (const orphan of machine.mailbox.orphans({}, signal)) {
      if (orphan.ticket.startsWith(this.ticketStart) || this.adopted.has(orphan.ticket)) continue;
      this.adopted.add(orphan.ticket);
      // A question or a review is left on the machine as it was stored.
      const kind = pending.ofRequest(machine.id, orphan.event)?.kind;
      if (kind !== "question" && kind !== "review") this.hold(orphan.event, () => this.adopt(orphan, sessions));
    }
    if (signal.aborted) return;
    pending.removeWhere(
      ({ machineId, kind, request }) => machineId === machine.id && !PENDING_KINDS[kind].shared && !this.holds(request),
    );
  }

  private async adopt(orphan: Orphan, sessions: Sessions): Promise<void> {
    const { event, taken } = orphan;
    const { pending } = this.listener.services;
    const refusal = orphanRefusal(orphan, pending.ofRequest(this.machine.id, event));
    pending.forget(this.machine.id, event);
    if (refusal) {
      const place = { session: event.ring?.session ?? "", pane: event.ring?.pane ?? "" };
      // An earlier run may have journalled how it really ended, and been stopped before it could answer.
      const outcome = { ...refusal, routine: this.listener.isRecorded(event.id) };
      return this.finish(bareSlot(event), place, outcome, performance.now(), answerDelivery(event));
    }
    await sessions.discover();
    const target = await findAsker(sessions, { ...event, ring: { pane: "desk", ...event.ring } }, true);
    // An orphan is already taken, so it runs even if its lane is full.
    using place = this.lanes.enter(event);
    if (target) await this.run({ event, taken, target, timing: timingOf(event), resumed: true }, place);
  }

  private async run({ event, taken, target, timing, resumed }: Accepted, place: LanePlace | undefined): Promise<void> {
    const { machine, listener } = this;
    const slot = bareSlot(event);
    const start = performance.now();
    using caller = new WaitingCaller(machine, slot, resumed ? timing.longest : timing.deadline, timing.detached);
    const job = async (stepAside: () => void): Promise<Outcome | undefined> => {
      if (performance.now() - start > QUEUED_MS) await caller.refresh();
      const { sessions } = this.newest as MachineConnection;
      const found = sessions.askerAt(target, event.ring ?? {}, event.mailbox === "sandbox");
      const vouched = isVouched(event, taken);
      const [{ agents }, believed] = [listener.services, !found.confined || vouched];
      if (believed && !agents.identify(found, believed)) await awaitUnreadLog(agents, found);
      const asker = { ...found, agentId: agents.identify(found, believed) };
      const arrival = { slot, asker, timing, sessions, stepAside, resumed, caller, vouched, items: this.items };
      return runRequest(taken, { ...arrival, ring: foundRing(event, target) }, listener.services);
    };
    const outcome = await (place ? place.run(job) : job(() => {}));
    if (!outcome) return;
    // The listener's stop may have caused the failure, so the request is left as an orphan for the next run.
    if (outcome.error && timing.detached && listener.stopping.aborted) return;
    const delivery = answerDelivery(event);
    delivery.precious ||= listener.services.pending.ofRequest(machine.id, slot) !== undefined;
    await this.finish(slot, { session: target.session.name, pane: target.pane.id }, outcome, start, delivery);
  }

  private async finish(
    slot: Slot,
    place: { session: string; pane: string },
    outcome: Outcome,
    start: number,
    delivery: AnswerDelivery,
  ): Promise<void> {
    if (!outcome.routine)
      this.listener.record(journalEntry(slot.id, this.machine, place, outcome, performance.now() - start));
    await deliverAnswer(this.machine, bareSlot(slot), outcome, delivery);
    this.listener.services.pending.forget(this.machine.id, slot);
  }
}

/** `unattended` means that no caller is waiting to be told if the request's pane has closed. */
function findAsker(sessions: Sessions, event: RequestEvent, unattended: boolean): Promise<FoundAsker | undefined> {
  const { id, ring, mailbox } = event;
  const { posted, deadline } = timingOf(event);
  const takeBy = Math.min(posted + TAKE_DEADLINE_MS, deadline);
  return sessions.findAsker({ id, ring, confined: mailbox === "sandbox", mustDeliver: unattended, takeBy });
}

/** Returns a ring by which another listener finds the same asker, even after the caller's process has gone. */
function foundRing({ ring = { timeout: String(NO_RING_S) } }: RequestEvent, found: FoundAsker): Ring {
  const { session, pane, terminalPane } = found;
  const tmux = terminalPane && ring.tmux?.replace(/%\d+$/, terminalPane.pane.id);
  return { ...ring, pane: isOnDesk(pane.id) ? DESK : pane.id, socket: session.socket, tmux, pid: undefined };
}

function isVouched({ ring }: RequestEvent, { request, proof }: Taken): boolean {
  return proof !== undefined && ring !== undefined && "bytes" in request && proof === proofOf(ring, request.bytes);
}

function answerDelivery({ ring }: RequestEvent): AnswerDelivery {
  return { kept: ring?.detached !== "left", precious: ring?.detached !== undefined };
}

function bareSlot({ mailbox, id }: Slot): Slot {
  return { mailbox, id };
}
