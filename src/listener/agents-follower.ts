import { agentSubjects, namedItemSubject } from "../agents/announce.ts";
import { HookLogs } from "../agents/hook-logs.ts";
import { Courier } from "../agents/messages/courier.ts";
import { messageSubjects } from "../agents/messages/subjects.ts";
import { Polling } from "../agents/polling.ts";
import type { HooksTable } from "../agents/progress.ts";
import { loadAllHooks } from "../agents/table.ts";
import { onAbort } from "../async/abort.ts";
import { Changes } from "../async/changes.ts";
import { Announcer } from "../attention/announcer.ts";
import { rememberedClaims } from "../attention/remembered-claims.ts";
import { otherSubjects, type Subject } from "../attention/subject.ts";
import { MachineClock } from "../machine/clock.ts";
import type { Machine } from "../machine/machine.ts";
import type { OutboxNews } from "../machine/messages.ts";
import type { Gap } from "../protocol/agent-state.ts";
import { OvviError } from "../protocol/errors.ts";
import { RANKS } from "../protocol/presence.ts";
import type { Sessions } from "../session/sessions.ts";
import type { ListenerContext } from "./context.ts";
import { ItemListing } from "./item-listing.ts";
import type { OpenItems } from "./open-items.ts";

/** Follows what one machine keeps of its agents, and has the person told, for as long as one connection lasts. */
export class AgentsFollower {
  /** Resolves once all that the machine held at the start is shown. */
  readonly caughtUp = Promise.withResolvers<void>();
  private readonly rivalsRead = Promise.withResolvers<void>();
  private readonly machine: Machine;
  private readonly looks = new Changes();
  /** The making of the machine's folder, if the last look at that folder has been read to its end. */
  private wholeLook?: string;
  /** The outbox of the look that is being read, if it has changed. */
  private outbox?: OutboxNews;
  private isRead = false;
  private polling?: Polling;

  constructor(
    private readonly sessions: Sessions,
    private readonly items: OpenItems,
    private readonly listener: ListenerContext,
    private readonly signal: AbortSignal,
  ) {
    this.machine = sessions.machine;
  }

  gap(): Gap | undefined {
    if (!this.isRead) return "reading";
    return this.listener.services.agents.isCut(this.machine.id) ? "too_many" : undefined;
  }

  async survey(): Promise<void> {
    await Promise.all([this.caughtUp.promise, this.sessions.survey()]);
    await this.polling?.survey();
  }

  async watchAgents(): Promise<void> {
    const { machine, sessions, items, listener, signal } = this;
    const { agents, view, sessionIndex } = listener.services;
    const table = await loadAllHooks();
    const clock = new MachineClock();
    const logs = new HookLogs(sessions, agents, table, clock, signal);
    const listing = new ItemListing({ items, sessions, logs, table, clock, listener });
    const courier = new Courier({ ...listener.services, sessions, signal });
    const hasMessages = (): boolean => courier.underWay().length > 0;
    this.polling = new Polling({ machine, logs, table, agents, windows: view.windows, sessionIndex, hasMessages });
    void this.caughtUp.promise.then(() => courier.run(signal));
    void Promise.all([this.caughtUp.promise, this.rivalsRead.promise]).then(() => {
      void this.polling?.run(signal);
      void this.announce(table, listing);
    });
    await Promise.race([this.read(logs, listing, clock), this.show(logs, listing)]);
  }

  private async read(logs: HookLogs, listing: ItemListing, clock: MachineClock): Promise<void> {
    for await (const news of this.machine.agents.watch({}, this.signal)) {
      this.wholeLook = undefined;
      if ("log" in news) logs.read(news);
      else if ("logGone" in news) logs.drop(news.logGone);
      else if ("messages" in news) this.outbox = news;
      else if ("names" in news) this.listener.services.agents.descriptions.names.hear(this.machine.id, news.names);
      else if ("item" in news) listing.read(news);
      else if ("itemGone" in news) listing.drop(news.itemGone);
      else if ("abandoned" in news)
        this.items.refuse(news.abandoned, new OvviError("timeout", "the caller stopped waiting"));
      else {
        clock.hear(news.now);
        this.wholeLook = news.caughtUp;
        this.looks.announce();
      }
    }
  }

  /** After a sleep, hundreds of looks arrive at once. They are all read before any is shown, and none is shown in part. */
  private async show(logs: HookLogs, listing: ItemListing): Promise<void> {
    for await (const _ of this.looks.follow(this.signal)) {
      await new Promise(setImmediate);
      while (this.wholeLook !== undefined && (await logs.checkStale()));
      if (this.wholeLook === undefined || this.signal.aborted) continue;
      logs.catchUp(this.wholeLook);
      if (this.outbox) this.listener.services.messages.outboxes.hear(this.machine.id, this.outbox);
      this.outbox = undefined;
      // A frozen multiplexer can delay an asker's pane, and must hold up no later news.
      void Promise.all([listing.catchUp(), logs.placed()]).then(() => this.noteRead());
    }
  }

  async watchRivals(): Promise<void> {
    const { otherListeners } = this.listener.services;
    onAbort(this.signal, () => otherListeners.forget(this.machine.id));
    for await (const others of this.machine.presence.others({}, this.signal)) {
      otherListeners.put(this.machine, others);
      this.rivalsRead.resolve();
    }
  }

  private noteRead(): void {
    if (this.isRead) return;
    this.isRead = true;
    this.caughtUp.resolve();
    this.listener.services.coverage.changes.announce();
  }

  private announce(table: HooksTable, listing: ItemListing): Promise<void> {
    const { machine, listener, signal } = this;
    const { messages, pending, view, otherListeners, notifier, pusher } = listener.services;
    const changes = new Changes();
    for (const source of [messages, pending, view.windows, otherListeners, listing])
      source.changes.listen(() => changes.announce(), signal);
    const ranks = (): number[] => otherListeners.on(machine.id).map(({ rank }) => RANKS.indexOf(rank));
    return new Announcer({
      claims: rememberedClaims(machine, listener.finishedClaims),
      notifier,
      pusher,
      changes,
      warn: listener.warn,
      subjects: () => this.subjects(table, listing),
      isPersonHere: () => view.windows.inUse() || ranks().includes(RANKS.indexOf("in_use")),
      isAtOwnWindow: () => view.windows.inUse(),
      isOutranked: () => Math.max(...ranks()) > RANKS.indexOf(listener.rank()),
    }).run(signal);
  }

  private subjects(table: HooksTable, listing: ItemListing): Subject[] {
    const { machine } = this;
    const { agents, pending, view, sessionIndex, otherListeners, messages } = this.listener.services;
    const ofAgents = agentSubjects(machine.id, { agents, table, windows: view.windows, sessionIndex });
    const byKey = new Map(
      ofAgents.filter(({ key }) => !listing.isComing(key)).map((subject) => [subject.key, subject]),
    );
    for (const item of pending.open().filter(({ machineId }) => machineId === machine.id)) {
      const subject = namedItemSubject(item, agents);
      // A permission and its agent's state are one subject.
      byKey.set(subject.key, { ...subject, isAttended: ofAgents.find(({ key }) => key === subject.key)?.isAttended });
    }
    const ofOthers = otherListeners.on(machine.id).flatMap((other) => otherSubjects(other, machine));
    return [...ofOthers, ...byKey.values(), ...messageSubjects(machine, messages.outboxes, agents)];
  }
}
