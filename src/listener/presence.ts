import { pause } from "../async/abort.ts";
import { PENDING_KINDS, type PendingItem } from "../attention/kinds/table.ts";
import { itemKey } from "../attention/subject.ts";
import type { Machine } from "../machine/machine.ts";
import { codeOf, messageOf } from "../protocol/errors.ts";
import { PRESENCE_INTERVAL_MS } from "../protocol/limits.ts";
import type { HeldItem, Presence } from "../protocol/presence.ts";
import { shorten } from "../protocol/text.ts";
import { PROTOCOL } from "../protocol/version.ts";
import { sessionRef } from "../session/ref.ts";
import type { Session } from "../session/session.ts";
import type { Sessions } from "../session/sessions.ts";
import type { Windows } from "../view/windows.ts";
import type { ListenerContext } from "./context.ts";

const MAX_HELD = 20;
const TAKE_MS = 50;
/** A take needs one round trip, for the request's event and the take itself. The second is a margin. */
const TAKE_ROUND_TRIPS = 2;

/** Tells one machine that this listener serves it: the presence file, and its sessions' marks. */
export class PresenceKeeper {
  /** Whether the last write failed. Hooks write to the same disk. */
  failing = false;
  private written = "";

  constructor(
    private readonly machine: Machine,
    private readonly sessions: Sessions,
    private readonly listener: ListenerContext,
  ) {}

  async keepFresh(signal: AbortSignal): Promise<void> {
    const { pending, notifier, pusher } = this.listener.services;
    for (const source of [this.sessions, this.windows, pending, notifier.unpushed, pusher])
      source.changes.listen(() => this.update(), signal);
    while (await pause(PRESENCE_INTERVAL_MS, signal)) {
      void this.write();
      for (const session of this.sessions.all()) void session.marks?.renew();
      // A server that was too slow to answer gets another chance.
      this.sessions.discover().catch(() => {});
    }
  }

  async write(): Promise<void> {
    try {
      const presence = this.describe();
      this.written = JSON.stringify(presence);
      await this.machine.presence.write(presence);
      this.setFailing(false);
    } catch (error) {
      if (codeOf(error) === "closed") return;
      if (!this.failing)
        this.listener.warn(`${this.machine.name}: cannot write the presence file: ${messageOf(error)}`);
      this.setFailing(true);
    }
  }

  /** Listeners share their marks, so the marks stay on a session that another listener follows. */
  async leave(sessions: readonly Session[]): Promise<void> {
    const shared = new Set(
      (await this.machine.presence.leave({})).flatMap((other) => other.sessions.map(({ socket }) => socket)),
    );
    await Promise.all(sessions.filter(({ socket }) => !shared.has(socket)).map((session) => session.marks?.clear()));
  }

  private setFailing(failing: boolean): void {
    if (failing === this.failing) return;
    this.failing = failing;
    this.listener.services.coverage.changes.announce();
  }

  private get windows(): Windows {
    return this.listener.services.view.windows;
  }

  private update(): void {
    if (JSON.stringify(this.describe()) !== this.written) void this.write();
    for (const session of this.sessions.all()) void session.marks?.setShown(this.windows.shown(sessionRef(session)));
  }

  private describe(): Presence {
    const { name, window } = this.listener.config();
    const waiting = this.listener.services.pending.open();
    const unpushed = this.listener.services.notifier.unpushed.from(this.machine.id);
    const troubles = this.listener.services.pusher.troubles();
    const here = waiting.filter(({ machineId }) => machineId === this.machine.id);
    const held = here.filter(({ kind }) => !PENDING_KINDS[kind].shared);
    return {
      protocol: PROTOCOL,
      remote: this.machine.remote,
      rank: this.listener.rank(),
      desk: this.listener.desk,
      take_ms: Math.round(TAKE_MS + TAKE_ROUND_TRIPS * this.machine.roundTripMs),
      agent_events: true,
      listener: this.listener.id,
      name,
      origin: window.origin,
      waiting: waiting.length,
      waiting_here: here.length,
      shared: here.length - held.length,
      held: held.slice(0, MAX_HELD).map(heldItem),
      unpushed: unpushed.length > 0 ? unpushed : undefined,
      push_troubles: troubles.length > 0 ? troubles : undefined,
      sessions: this.sessions.all().map((session) => ({
        name: session.name,
        socket: session.socket,
        shown: this.windows.shown(sessionRef(session)),
      })),
    };
  }
}

function heldItem(item: PendingItem): HeldItem {
  const { kind, payload, source, confined, deadline } = item;
  return {
    key: itemKey(item),
    title: shorten(PENDING_KINDS[kind].describe(payload).title, 200),
    source,
    confined,
    deadline,
  };
}
