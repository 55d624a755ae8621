import { posix } from "node:path";
import { onAbort } from "../../async/abort.ts";
import { runOn } from "../../machine/run.ts";
import type { ProviderContext } from "../provider.ts";
import { ServerGone, TmuxServer } from "./server.ts";
import { TmuxSession } from "./session.ts";

const MAX_SERVERS = 16;
const SHELL_MS = 5000;
/** This script prints the sockets that a bare `tmux` would use. Others are not tried, as a sandbox may write there. */
const USUAL_SOCKETS = `d=$TMUX_TMPDIR; [ -n "$d" ] || d=/tmp; printf '%s\\n' "$d/tmux-$(id -u)/default" "$TMUX"`;

type Joined = Promise<TmuxSession | undefined>;

/** The tmux servers of one machine that we follow. */
export class TmuxServers {
  private readonly followed = new Set<TmuxSession>();
  private readonly joining = new Map<string, Joined>();
  /** The servers that we have reached, and whose panes are being read for the first time. */
  private readonly reached = new Set<TmuxServer>();
  /** The identity of each socket file that an exited server left behind, so that the file is tried only once. */
  private readonly dead = new Map<string, string>();
  private usual?: string[];

  constructor(private readonly context: ProviderContext) {}

  all(): TmuxSession[] {
    return [...this.followed];
  }

  /** Joins and returns the servers at the usual sockets. */
  async discover(): Promise<TmuxSession[]> {
    this.usual ??= await this.readUsualSockets();
    const found = await Promise.all(this.usual.map((socket) => this.join(socket)));
    return found.flatMap((session) => session ?? []);
  }

  /** Finds the server that `$TMUX` names. An untrusted caller's socket is used only if it is known or usual. */
  async find(socket: string, pid: string, trusted: boolean): Joined {
    const known = (): TmuxSession | undefined =>
      this.all().find(({ server }) => server.pid === pid && server.socket === socket);
    if (known()) return known();
    // Any server that had this socket before has exited, which a refresh will notice.
    await this.at(socket)?.refresh();
    // The caller says that a server runs, and its socket may have reused the identity of a dead socket.
    this.dead.clear();
    const candidates = trusted ? [await this.join(socket, pid)] : await this.discover();
    return candidates.find((session) => session?.server.pid === pid);
  }

  hasAnswered(pid: string, since: number): boolean {
    const servers = [...this.reached, ...this.all().map(({ server }) => server)];
    return servers.some((server) => server.pid === pid && server.answeredAt >= since);
  }

  private at(socket: string): TmuxSession | undefined {
    return this.all().find((session) => session.socket === socket);
  }

  private async join(path: string, pid?: string): Joined {
    const { files } = this.context.machine;
    const stats = [path, posix.dirname(path)].map((path) => files.stat({ path }).catch(() => null));
    const [file, folder] = await Promise.all(stats);
    if (file?.kind !== "other" || this.dead.get(file.real) === file.identity) return undefined;
    const known = this.at(file.real) ?? this.joining.get(file.real);
    if (known) return known;
    // A sandbox can often write to /tmp, and a link there would lead the search to any socket.
    if (pid === undefined && file.real !== posix.join(folder?.real ?? "", posix.basename(path))) return undefined;
    const joined = this.connect(file.real, file.identity, pid).finally(() => this.joining.delete(file.real));
    this.joining.set(file.real, joined);
    return joined;
  }

  private async connect(socket: string, identity: string, pid?: string): Joined {
    const { machine, sessionsChanged } = this.context;
    try {
      // With no window open, nothing else notices the servers that have exited.
      if (this.followed.size >= MAX_SERVERS) await Promise.allSettled(this.all().map((session) => session.refresh()));
      if (this.followed.size + this.joining.size > MAX_SERVERS) return undefined;
      const server = await TmuxServer.at(machine, socket, pid);
      const session = new TmuxSession(server, this.context);
      this.reached.add(server);
      await session.refresh().finally(() => this.reached.delete(server));
      if (session.ended.aborted) return undefined;
      this.followed.add(session);
      onAbort(session.ended, () => {
        this.followed.delete(session);
        if (!this.context.signal.aborted) sessionsChanged();
      });
      void session.follow();
      sessionsChanged();
      return session;
    } catch (error) {
      if (error instanceof ServerGone) this.dead.set(socket, identity);
      return undefined;
    }
  }

  private async readUsualSockets(): Promise<string[]> {
    const launch = { argv: ["/bin/sh", "-c", USUAL_SOCKETS], limit: 8192 };
    const { stdout } = await runOn(this.context.machine, launch, AbortSignal.timeout(SHELL_MS));
    const [usual, own] = stdout.toString().split("\n");
    return [usual, own?.split(",")[0]].flatMap((socket) => (socket?.startsWith("/") ? socket : []));
  }
}
