import { pause } from "../async/abort.ts";
import { Changes } from "../async/changes.ts";
import type { HerdrSocket } from "../machine/contract.ts";
import type { Machine } from "../machine/machine.ts";
import { DESK } from "../protocol/pane.ts";
import type { Desks } from "../store/desks.ts";
import { Desk } from "./desk/session.ts";
import { HerdrSession, type SessionEvents } from "./herdr/session.ts";
import type { Session } from "./session.ts";

const MAX_SESSIONS = 64;
const REJOIN_MS = 250;

/** The sessions of one machine, for as long as one connection to it lasts. */
export class Sessions {
  readonly desk: Desk;
  /** A session came or went. */
  readonly changes = new Changes();
  /** Something in one of them changed. */
  readonly contents = new Changes();
  private readonly followed = new Map<string, HerdrSession>();
  private readonly joining = new Map<string, Promise<HerdrSession | undefined>>();

  constructor(
    readonly machine: Machine,
    desks: Desks,
    private readonly heard: SessionEvents["tokenSeen"],
    private readonly signal: AbortSignal,
  ) {
    this.desk = new Desk(machine, desks, () => this.contents.announce());
  }

  herdr(): HerdrSession[] {
    return [...this.followed.values()];
  }

  all(): Session[] {
    return [...this.herdr(), this.desk];
  }

  /** Joins new sessions as they start. */
  async watch(): Promise<void> {
    for await (const sockets of this.machine.herdr.watch({}, this.signal))
      for (const socket of sockets) void this.join(socket);
  }

  /** Joins every session that runs now. */
  async discover(): Promise<void> {
    await Promise.all((await this.machine.herdr.sockets({})).map((socket) => this.join(socket)));
  }

  /** A herdr session, looked for afresh before the answer is no. */
  async named(name: string): Promise<HerdrSession | undefined> {
    const find = (): HerdrSession | undefined => this.herdr().find((session) => session.name === name);
    if (!find()) await this.discover();
    return find();
  }

  at(socket: string): HerdrSession | undefined {
    return this.followed.get(socket);
  }

  /** Undefined when no herdr answers there. */
  async join(found: HerdrSocket): Promise<HerdrSession | undefined> {
    const known = this.followed.get(found.socket) ?? this.joining.get(found.socket);
    if (known || this.signal.aborted || this.followed.size >= MAX_SESSIONS) return known;
    const joining = this.connect(found).finally(() => this.joining.delete(found.socket));
    this.joining.set(found.socket, joining);
    return joining;
  }

  private async connect({ name, socket }: HerdrSocket): Promise<HerdrSession | undefined> {
    const session = new HerdrSession(this.machine, this.freeName(name), socket, {
      tokenSeen: this.heard,
      changed: () => this.contents.announce(),
    });
    try {
      await session.refresh();
    } catch {
      return undefined;
    }
    this.followed.set(socket, session);
    this.changes.announce();
    void this.keep(session);
    return session;
  }

  private async keep(session: HerdrSession): Promise<void> {
    await session.follow(this.signal).catch(() => {});
    this.followed.delete(session.socket);
    this.changes.announce();
    // herdr 0.9 also ends a stream that lags, with the server still up.
    if (await pause(REJOIN_MS, this.signal)) await this.join(session);
  }

  /** Servers under different config folders can share a name. */
  private freeName(wanted: string): string {
    const taken = new Set([DESK, ...this.herdr().map((session) => session.name)]);
    let name = wanted;
    for (let count = 2; taken.has(name); count++) name = `${wanted}-${count}`;
    return name;
  }
}
