import { pause } from "../async/abort.ts";
import type { Machine } from "../machine/machine.ts";
import type { Gap } from "../protocol/agent-state.ts";
import { sessionRef } from "../session/ref.ts";
import { Sessions } from "../session/sessions.ts";
import { AgentsFollower } from "./agents-follower.ts";
import type { ListenerContext } from "./context.ts";
import { PresenceKeeper } from "./presence.ts";
import type { MachineConnection, Requests } from "./requests.ts";

/** How long the first search for sessions may delay the start. A frozen server joins later, or never. */
const DISCOVERY_MS = 1000;
/** How long leaving waits for answers under way, and for the marks to be cleared. */
const LEAVING_MS = 1500;

/** Follows one machine for as long as one connection to it lasts: its mailbox, its sessions, our presence there. */
export class Follower {
  readonly sessions: Sessions;
  private readonly stop = new AbortController();
  private readonly connection: MachineConnection;
  private readonly presence: PresenceKeeper;

  constructor(
    private readonly machine: Machine,
    private readonly requests: Requests,
    private readonly listener: ListenerContext,
  ) {
    const { signal } = this.stop;
    this.sessions = new Sessions(machine, {
      config: listener.config,
      desks: listener.desks,
      servesDesk: listener.desk,
      requestAnnounced: (id) => this.lookForRequest(id),
      signal,
    });
    this.connection = { sessions: this.sessions, signal };
    this.presence = new PresenceKeeper(machine, this.sessions, listener);
  }

  /** Resolves once callers are served. `lost` is called if the watch on the mailbox or the sessions ends. */
  async start(lost: (error: unknown) => void): Promise<void> {
    const { signal } = this.stop;
    this.reportSessions(signal);
    this.listener.services.sessionIndex.enter(this.sessions, signal);
    this.trackVisibility(signal);
    const agents = new AgentsFollower(this.sessions, this.requests.items, this.listener, signal);
    const gap = (): Gap | undefined => (this.presence.failing ? "cannot_write" : agents.gap());
    this.listener.services.coverage.enter(this.machine.id, { gap, survey: () => agents.survey() }, signal);
    // What an earlier run left is taken over first, since that decides which stored items are still open.
    const adopted = this.requests.moveTo(this.connection);
    const sessionWatches = this.sessions.providers.flatMap((provider) => provider.watch?.() ?? []);
    const duties = [
      this.endless(this.watchMailbox(signal), "mailbox"),
      this.endless(
        adopted.then(() => agents.watchAgents()),
        "agents",
      ),
      this.endless(agents.watchRivals(), "listeners"),
      ...sessionWatches.map((watch) => this.endless(watch, "sessions")),
      this.presence.keepFresh(signal),
    ];
    Promise.all(duties).catch(lost);
    await Promise.race([Promise.all([this.sessions.discover(), agents.caughtUp.promise]), pause(DISCOVERY_MS)]);
    if (!signal.aborted) await this.presence.write();
  }

  /** Stops taking requests, finishes the ones already taken, and withdraws the listener's presence. */
  async leave(): Promise<void> {
    const followed = this.sessions.all();
    this.stop.abort();
    await Promise.race([
      Promise.allSettled([this.presence.leave(followed), this.requests.settled()]),
      pause(LEAVING_MS),
    ]);
  }

  /** Stops without a goodbye, for when the connection has already gone. */
  drop(): void {
    this.stop.abort();
  }

  /** Throws if a watch ends by itself, even cleanly, because the listener would then miss all later events. */
  private async endless(watch: Promise<void>, subject: string): Promise<void> {
    await watch;
    if (!this.stop.signal.aborted) throw new Error(`${this.machine.name} stopped telling of its ${subject}`);
  }

  private async watchMailbox(signal: AbortSignal): Promise<void> {
    for await (const event of this.machine.mailbox.watch({}, signal)) this.requests.receive(event, this.connection);
  }

  private lookForRequest(id: string): void {
    const slot = { mailbox: "rpc", id } as const;
    if (this.requests.holds(slot)) return;
    // Most announcements are replayed history, with no file.
    this.machine.mailbox.look(slot).then(
      (event) => event && this.requests.receive(event, this.connection),
      () => {},
    );
  }

  private trackVisibility(signal: AbortSignal): void {
    const { windows } = this.listener.services.view;
    const update = (): void => {
      for (const provider of this.sessions.providers) provider.setWindowOpen?.(windows.count > 0);
      for (const session of this.sessions.all()) {
        session.setVisibility?.(
          windows.on(sessionRef(session)).length > 0 ? "shown" : windows.count > 0 ? "listed" : "unseen",
        );
      }
    };
    for (const source of [windows, this.sessions]) source.changes.listen(update, signal);
    update();
  }

  private reportSessions(signal: AbortSignal): void {
    const describe = (): string[] => this.sessions.all().map(({ kind, name }) => `${kind} session ${name}`);
    const tell = (news: string): void => this.listener.tell(`${this.machine.name}: ${news}`);
    let before = describe();
    this.sessions.changes.listen(() => {
      const now = describe();
      for (const session of now) if (!before.includes(session)) tell(`following ${session}`);
      for (const session of before) if (!now.includes(session)) tell(`lost ${session}`);
      before = now;
    }, signal);
  }
}
