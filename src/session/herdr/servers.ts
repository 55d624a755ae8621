import { pause } from "../../async/abort.ts";
import type { HerdrSocket } from "../../machine/contract.ts";
import type { ProviderContext } from "../provider.ts";
import { HerdrSession, type SessionEvents } from "./session.ts";

const MAX_SESSIONS = 64;
const REJOIN_MS = 250;

/** The herdr servers of one machine that we are connected to, by their sockets. */
export class HerdrServers {
  private readonly followed = new Map<string, HerdrSession>();
  private readonly joining = new Map<string, Promise<HerdrSession | undefined>>();

  constructor(
    private readonly context: ProviderContext,
    private readonly tokenSeen: SessionEvents["tokenSeen"],
  ) {}

  all(): HerdrSession[] {
    return [...this.followed.values()];
  }

  async watch(): Promise<void> {
    const { machine, signal } = this.context;
    for await (const sockets of machine.herdr.watch({}, signal)) for (const socket of sockets) void this.join(socket);
  }

  async discover(): Promise<void> {
    await Promise.all((await this.context.machine.herdr.sockets({})).map((socket) => this.join(socket)));
  }

  /** Looks afresh before the answer is no. */
  async named(name: string): Promise<HerdrSession | undefined> {
    const find = (): HerdrSession | undefined => this.all().find((session) => session.name === name);
    if (!find()) await this.discover();
    return find();
  }

  at(socket: string): HerdrSession | undefined {
    return this.followed.get(socket);
  }

  /** Undefined when no herdr answers there. */
  async join(found: HerdrSocket): Promise<HerdrSession | undefined> {
    const known = this.followed.get(found.socket) ?? this.joining.get(found.socket);
    if (known || this.context.signal.aborted || this.followed.size >= MAX_SESSIONS) return known;
    const joining = this.connect(found).finally(() => this.joining.delete(found.socket));
    this.joining.set(found.socket, joining);
    return joining;
  }

  private async connect({ name, socket }: HerdrSocket): Promise<HerdrSession | undefined> {
    const { machine, freeName, contentsChanged, sessionsChanged } = this.context;
    const events = { tokenSeen: this.tokenSeen, changed: contentsChanged };
    const session = new HerdrSession(machine, freeName(name), socket, events);
    try {
      await session.refresh();
    } catch {
      return undefined;
    }
    this.followed.set(socket, session);
    sessionsChanged();
    void this.followAndRejoin(session);
    return session;
  }

  private async followAndRejoin(session: HerdrSession): Promise<void> {
    const { signal, sessionsChanged } = this.context;
    await session.follow(signal).catch(() => {});
    this.followed.delete(session.socket);
    sessionsChanged();
    // herdr 0.9 also ends a stream that lags, with the server still up.
    if (await pause(REJOIN_MS, signal)) await this.join(session);
  }
}
