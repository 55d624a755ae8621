import { pause } from "../../async/abort.ts";
import type { HerdrSocket } from "../../machine/contract.ts";
import type { ProviderContext } from "../provider.ts";
import { SessionNames } from "./names.ts";
import { HerdrSession, type SessionEvents } from "./session.ts";

/** Discovery and rings each get this limit, so that servers named by rings cannot crowd out discovered servers. */
const MAX_SESSIONS = 64;
const REJOIN_MS = 250;
/** How long a server waits for an earlier server that wants the same name, but may be dead and not need it. */
const NAMESAKE_MS = 250;

/** The identity of a socket file, whichever path it was reached by. */
interface SocketFile {
  real: string;
  identity?: string;
}

/** A server that we follow, or are joining. */
interface Server extends HerdrSocket {
  via: "discovery" | "ring";
  file?: SocketFile;
  /** The server's session, which reserves its name from the first attempt to connect. */
  session?: HerdrSession;
}

type Joined = Promise<HerdrSession | undefined>;

/** The herdr servers of one machine that we are connected to. */
export class HerdrServers {
  private readonly servers = new Map<Server, Joined>();
  private readonly followed = new Set<HerdrSession>();
  /** Sessions whose event stream has ended. They keep their names while we reconnect. */
  private readonly rejoining = new Set<HerdrSession>();
  private readonly names: SessionNames;

  constructor(
    private readonly context: ProviderContext,
    private readonly tokenSeen: SessionEvents["tokenSeen"],
  ) {
    this.names = new SessionNames(context);
  }

  all(): HerdrSession[] {
    return [...this.followed];
  }

  async watch(): Promise<void> {
    const { machine, signal } = this.context;
    for await (const sockets of machine.herdr.watch({}, signal)) await this.startJoining(sockets);
  }

  async discover(): Promise<void> {
    await Promise.all(await this.startJoining(await this.context.machine.herdr.sockets({})));
  }

  /** Returns the session with this name, and runs discovery again before giving up. */
  async named(name: string): Joined {
    const find = (): HerdrSession | undefined => this.all().find((session) => session.name === name);
    if (!find()) await this.discover();
    return find();
  }

  /** Returns the session at a known or discoverable socket. It never connects to a path just for being named. */
  async at(socket: string): Joined {
    const known = this.find((server) => server.socket === socket) ?? this.behind(await this.fileAt(socket));
    if (known) return known;
    const found = (await this.context.machine.herdr.sockets({})).find((listed) => listed.socket === socket);
    return found && this.join({ ...found, via: "discovery" });
  }

  /** Connects to a server. Returns undefined when no herdr answers at the socket, or the limit is reached. */
  async join({ name, socket, via }: Server): Joined {
    const known = this.find((server) => server.socket === socket);
    if (known || this.context.signal.aborted || this.isFull(via)) return known;
    const server = { name, socket, via };
    const joined = this.connect(server);
    this.servers.set(server, joined);
    return joined;
  }

  private async startJoining(sockets: readonly HerdrSocket[]): Promise<Joined[]> {
    const started: Joined[] = [];
    for (const found of sockets) {
      // Servers that turn out to be dead free their places.
      if (this.isFull("discovery")) await Promise.all(this.servers.values());
      started.push(this.join({ ...found, via: "discovery" }));
    }
    return started;
  }

  private isFull(via: Server["via"]): boolean {
    return [...this.servers.keys()].filter((server) => server.via === via).length >= MAX_SESSIONS;
  }

  private find(fits: (server: Server) => boolean): Joined | undefined {
    return [...this.servers].findLast(([server]) => fits(server))?.[1];
  }

  private behind({ real, identity }: SocketFile): Joined | undefined {
    return this.find(({ file }) => file?.real === real || (identity !== undefined && file?.identity === identity));
  }

  private async fileAt(path: string): Promise<SocketFile> {
    return (await this.context.machine.files.stat({ path }).catch(() => null)) ?? { real: path };
  }

  private async connect(server: Server): Joined {
    const { machine, signal, contentsChanged, sessionsChanged } = this.context;
    const namesake = this.find(({ name }) => name === server.name);
    if (namesake) await Promise.race([namesake, pause(NAMESAKE_MS, signal)]);
    const file = await this.fileAt(server.socket);
    const same = this.behind(file);
    if (same) {
      this.servers.delete(server);
      return same;
    }
    const leaving = [...this.rejoining].filter(({ socket }) => socket !== server.socket);
    const holders = [...leaving, ...[...this.servers.keys()].flatMap(({ session }) => session ?? [])];
    const reserved = holders.map(({ name }) => name);
    const events = { tokenSeen: this.tokenSeen, changed: contentsChanged };
    const name = this.names.choose(file.real, server.name, reserved);
    const session = new HerdrSession(machine, name, server.socket, events);
    Object.assign(server, { file, session });
    try {
      await session.refresh();
    } catch {
      this.servers.delete(server);
      return undefined;
    }
    this.names.remember(file.real, name);
    this.followed.add(session);
    sessionsChanged();
    void this.followAndRejoin(server, session);
    return session;
  }

  private async followAndRejoin(server: Server, session: HerdrSession): Promise<void> {
    const { signal, sessionsChanged } = this.context;
    await session.follow(signal).catch(() => {});
    this.servers.delete(server);
    this.followed.delete(session);
    this.rejoining.add(session);
    sessionsChanged();
    // herdr 0.9 also ends a stream that lags, with the server still up.
    if (await pause(REJOIN_MS, signal)) await this.join(server);
    this.rejoining.delete(session);
  }
}
