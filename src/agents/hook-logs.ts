import { senderOf } from "../attention/notification.ts";
import type { LogNews, LogRef } from "../machine/agents.ts";
import type { MachineClock } from "../machine/clock.ts";
import type { Machine } from "../machine/machine.ts";
import { logName, MAX_LOGS, parseLines } from "../protocol/agent-log.ts";
import { DETACHED_LIFETIME_MS } from "../protocol/limits.ts";
import { DESK } from "../protocol/pane.ts";
import { type Asker, ownPaneOf } from "../session/asker.ts";
import type { Sessions } from "../session/sessions.ts";
import type { AgentRecord } from "../store/agents.ts";
import { agentIdOf, agentKey } from "./identity.ts";
import { currentOf, type HooksTable, type Progress, progressAfter } from "./progress.ts";
import type { Agents } from "./registry.ts";

/** A process that wrote a line this recently is taken to run, without a look. */
const FRESH_MS = 5000;

export interface Log {
  ref: LogRef;
  version: string;
  progress?: Progress;
  /** Where the agent runs, and the ring from which that was found. */
  place?: { ring: string; asker?: Omit<Asker, "cwd">; found: Promise<void> };
  /** Set while the pane that the ring names has not been found. Both times are on the monotonic clock. */
  missed?: { since: number; nextLook: number };
  /** The making of the machine's folder in which the log was last read. */
  folder?: string;
  /** The id of the last old line whose process has been looked for. */
  checked?: string;
  /** The id of the last line before the agent was found to have gone with no word. */
  goneAfter?: string;
  /** When this listener first saw that the agent had ended, on the monotonic clock. */
  endedAt?: number;
  /** The id of the log's agent. */
  id?: string;
}

/** Reads one machine's agent logs into the registry, for as long as one connection to the machine lasts. */
export class HookLogs {
  private readonly logs = new Map<string, Log>();
  private readonly changed = new Set<Log>();
  private readonly machine: Machine;

  constructor(
    private readonly sessions: Sessions,
    private readonly agents: Agents,
    private readonly table: HooksTable,
    private readonly clock: MachineClock,
    private readonly signal: AbortSignal,
  ) {
    this.machine = sessions.machine;
    sessions.changes.listen(() => this.findLostPanes(true), signal);
  }

  all(): Log[] {
    return [...this.logs.values()];
  }

  read({ log: ref, lines, anew, version }: LogNews): void {
    const known = this.logs.get(ref.mailbox + ref.name);
    if (!known && this.all().filter((log) => log.ref.mailbox === ref.mailbox).length >= MAX_LOGS * 2) return;
    const log = Object.assign(known ?? { ref }, { version }) as Log;
    this.logs.set(ref.mailbox + ref.name, log);
    log.progress = parseLines(lines).reduce(
      (progress: Progress | undefined, line) => progressAfter(progress, line, ref.name, this.table),
      anew ? undefined : log.progress,
    );
    this.changed.add(log);
  }

  drop({ mailbox, name }: LogRef): void {
    const log = this.logs.get(mailbox + name);
    if (log) this.changed.delete(log);
    this.logs.delete(mailbox + name);
  }

  /** An agent may have died while this listener slept. Returns whether there was any to look at. */
  async checkStale(): Promise<boolean> {
    const stale = [...this.changed].filter(({ progress, checked }) => {
      const last = progress?.last;
      return last && last.id !== checked && Date.now() - this.clock.ours(last.time) > FRESH_MS;
    });
    for (const log of stale) log.checked = log.progress?.last.id;
    await this.markGone(stale);
    return stale.some(({ ref }) => ref.mailbox === "rpc");
  }

  /** Shows what has been read. `folder` names the making of the machine's folder. */
  catchUp(folder: string): void {
    for (const log of this.changed) {
      log.folder = folder;
      this.findPane(log);
      this.publish(log);
    }
    this.changed.clear();
    const ids = new Set(this.all().flatMap(({ progress, id }) => (progress && id) || []));
    for (const { id, record } of this.agents.hookedOn(this.machine.id)) {
      if (ids.has(id)) continue;
      const wasLost = record.folder !== folder && record.state !== "ended";
      if (wasLost && (record.process || Date.now() - record.updated < DETACHED_LIFETIME_MS)) this.restore(record);
      else this.agents.forget(record);
    }
  }

  /** Returns where the agent with that id runs, if that has been found. */
  askerOf(id: string): Omit<Asker, "cwd"> | undefined {
    return this.all().find((log) => log.id === id)?.place?.asker;
  }

  /** Resolves once the pane of each agent that has been read is known. */
  async placed(): Promise<void> {
    await Promise.all(this.all().map(({ place }) => place?.found));
  }

  /** Notes which of these agents' processes have gone, and returns their logs. */
  async markGone(logs: readonly Log[]): Promise<Log[]> {
    const running = logs.flatMap((log) => {
      const { progress } = log;
      // A sandbox can number its processes in its own way.
      const process = log.ref.mailbox === "rpc" && !hasEnded(log) && progress?.facts.process;
      return process && progress ? { log, process, after: progress.last.id } : [];
    });
    const pids = running.map(({ process }) => process.pid);
    const starts = pids.length > 0 ? await this.machine.process.starts({ pids }) : [];
    const gone = running.filter(({ process }, at) => {
      const start = starts[at];
      return start === null || Boolean(start && process.start && start !== process.start);
    });
    for (const { log, after } of gone) log.goneAfter = after;
    return gone.map(({ log }) => log);
  }

  /** Looks again for the panes that have moved, closed or been missed, and with `all` for any that were never found. */
  findLostPanes(all: boolean): void {
    for (const log of this.all()) {
      const asker = log.place?.asker;
      if (!asker) continue;
      const { session, pane } = asker.terminalPane ?? asker;
      const isDue = all || (log.missed !== undefined && performance.now() >= log.missed.nextLook && !hasEnded(log));
      const isLost = ownPaneOf(asker) ? !this.sessions.all().includes(session) || !session.knownPane(pane.id) : isDue;
      if (isLost) this.findPane(log, true);
    }
  }

  publish(log: Log): void {
    const { ref, progress, place } = log;
    if (!progress || log.folder === undefined || this.signal.aborted || this.logs.get(ref.mailbox + ref.name) !== log)
      return;
    const { facts, turn, last } = progress;
    const confined = ref.mailbox === "sandbox";
    const key = agentKey(this.machine.id, confined, facts.program, facts.session);
    log.id ??= agentIdOf(key);
    const before = this.agents.hooked(log.id);
    const asker = place?.asker && { ...place.asker, cwd: facts.cwd };
    // A conversation that another process has resumed is no longer where it was.
    const known = before?.record.process?.pid === facts.process?.pid || confined ? before?.record : undefined;
    // A restored line of 0.2.0's has no ring, and the stored record still knows the pane.
    const where = asker && (facts.ring || !known) ? { sender: senderOf(asker), at: ownPaneOf(asker) } : known;
    if (!where) return;
    const ended = hasEnded(log);
    const happenings = (ended ? [turn] : currentOf(progress)).map((one) => ({
      ...one,
      since: before?.happenings.find(({ id }) => id === one.id)?.since ?? this.clock.ours(one.since),
    }));
    const { state, text, since } = happenings[0] ?? turn;
    const record: AgentRecord = {
      ...facts,
      key,
      machine: this.machine.id,
      sender: where.sender,
      at: where.at,
      process: confined ? undefined : facts.process,
      state: ended ? "ended" : state,
      text,
      since,
      seen: state !== "needs_you" && progress.seen === turn.id,
      background: turn.background,
      paused: turn.paused && state === "working",
      updated: this.clock.ours(last.time),
      happening: happenings[0]?.id,
      folder: log.folder,
    };
    const open = progress.asks.flatMap(({ id, allowed }) => (allowed || ended ? [] : id));
    const closed = progress.asked.filter((id) => !open.includes(id));
    this.agents.observe({ id: log.id, record, happenings, closed, log: ref, changedAt: Date.now() });
  }

  private findPane(log: Log, again = false): void {
    const { progress, place, ref } = log;
    if (!progress) return;
    const { program, ring = {} } = progress.facts;
    const text = JSON.stringify(ring);
    if (place?.ring === text && !again) return;
    if (log.missed) log.missed.nextLook = Number.POSITIVE_INFINITY;
    const found = this.sessions.locate(ring, ref.mailbox === "sandbox").then((asker) => {
      if (log.place?.found !== found) return;
      log.place.asker = { ...asker, agent: program };
      const namesPane = ring.tmux !== undefined || (ring.pane ?? DESK) !== DESK;
      log.missed = namesPane && !ownPaneOf(asker) ? missedAgain(log.missed?.since) : undefined;
      this.publish(log);
    });
    log.place = { ring: text, asker: place?.ring === text ? place.asker : undefined, found };
  }

  /** Writes an agent back from the store, after a cleared cache or an upgrade from 0.2.0. One listener's line counts. */
  private restore(record: AgentRecord): void {
    const {
      happening: id = crypto.randomUUID(),
      key: _key,
      machine: _,
      sender,
      at: _at,
      updated: _updated,
      folder: _folder,
      description: _description,
      ...facts
    } = record;
    const log = { mailbox: sender.confined ? "sandbox" : "rpc", name: logName(facts.program, facts.session) } as const;
    const line = { id, restores: { ...facts, since: this.clock.theirs(facts.since) } };
    this.machine.agents
      .append({ log, line, first: true })
      .catch(() => this.signal.aborted || this.agents.forget(record));
  }
}

/**
 * A multiplexer that is frozen or slow looks like one without the pane, and no event tells that it answers again. The
 * pane may also be gone for good, so the next look comes after a quarter of the time for which it has been missed.
 */
function missedAgain(since = performance.now()): Log["missed"] {
  return { since, nextLook: performance.now() + (performance.now() - since) / 4 };
}

export function hasEnded({ progress, goneAfter }: Log): boolean {
  return progress !== undefined && (progress.ended || goneAfter === progress.last.id);
}
