import { pause } from "../../async/abort.ts";
import { Changes } from "../../async/changes.ts";
import type { Ancestor } from "../../machine/local/lineage.ts";
import { OvviError } from "../../protocol/errors.ts";
import { DESK, type PaneAddress } from "../../protocol/pane.ts";
import { decodeTmux } from "../../protocol/ring.ts";
import type { Target } from "../asker.ts";
import type { FoundAsker, IncomingRequest, ProviderContext, SessionProvider } from "../provider.ts";
import type { Pane, Session } from "../session.ts";
import { newSession } from "./new-session.ts";
import { TmuxServers } from "./servers.ts";
import type { TmuxSession } from "./session.ts";

const DISCOVERY_MS = 2000;
/** A tmux that gives no answer for this long counts as frozen, and its caller is taken as from the desk alone. */
const ASKER_MS = 1000;
/** Joining a server takes several round trips, and reading it again takes only one. */
const ASKER_ROUND_TRIPS = 6;
/** This much of the caller's deadline is kept for taking the request, which may first be left to another listener. */
const TAKE_ROOM_MS = 1000;

export class TmuxProvider implements SessionProvider {
  readonly paneExamples = ["%3"];
  private readonly servers: TmuxServers;
  private readonly windowChanges = new Changes();
  private windowOpen = false;

  constructor(private readonly context: ProviderContext) {
    this.servers = new TmuxServers(context);
  }

  sessions(): Session[] {
    return this.servers.all();
  }

  setWindowOpen(open: boolean): void {
    if (open === this.windowOpen) return;
    this.windowOpen = open;
    this.windowChanges.announce();
  }

  /** With no window open, a server is found by the first call that comes from it. */
  async watch(): Promise<void> {
    const { signal } = this.context;
    while (!signal.aborted) {
      const due = this.windowChanges.next(signal, this.windowOpen ? DISCOVERY_MS : undefined);
      if (this.windowOpen && this.checkEnabled()) await this.servers.discover().catch(() => {});
      await due;
    }
  }

  async survey(): Promise<void> {
    if (this.checkEnabled()) await this.servers.discover();
  }

  async addSpace(label: string, cwd: string): Promise<Target | undefined> {
    const made = this.checkEnabled() ? await newSession(this.context.machine, label, cwd) : undefined;
    if (!made) return undefined;
    const session = await this.servers.find(made.socket, made.pid, true);
    const pane = await session?.readPane(made.pane);
    if (!session || !pane) throw new OvviError("failed", `the new tmux session ${label} closed at once`);
    return { session, pane };
  }

  /** A caller in tmux is on the desk, which holds its cards. This adds the pane that it runs in. */
  async findAsker({ ring, confined, takeBy }: IncomingRequest): Promise<FoundAsker | undefined> {
    const { desk, servesDesk, machine } = this.context;
    const named = decodeTmux(ring?.tmux);
    const onDesk = ring?.pane === undefined ? servesDesk : ring.pane === DESK;
    const pane = desk.knownPane(DESK);
    if (!named || !onDesk || !pane || !this.checkEnabled()) return undefined;
    const start = performance.now();
    const find = async (): Promise<Target | undefined> => {
      const pid = Number(ring?.pid);
      const [session, lineage] = await Promise.all([
        this.servers.find(named.socket, named.pid, !confined),
        Number.isInteger(pid) ? machine.process.lineage({ pid }) : [],
      ]);
      const claimed = await session?.recentPane(named.pane, start);
      const pane = session && (await truePane(session, claimed, lineage));
      return session && pane && { session, pane };
    };
    const found = new AbortController();
    const giveUp = async (): Promise<undefined> => {
      await pause(ASKER_MS + ASKER_ROUND_TRIPS * machine.roundTripMs, found.signal);
      const spare = takeBy - TAKE_ROOM_MS - machine.roundTripMs - Date.now();
      // A server that has answered may be only slow, as on a busy machine.
      if (spare > 0 && this.servers.hasAnswered(named.pid, start)) await pause(spare, found.signal);
    };
    const terminalPane = await Promise.race([find().catch(() => undefined), giveUp()]);
    found.abort();
    return terminalPane && { session: desk, pane, terminalPane };
  }

  parsePane(word: string): PaneAddress | undefined {
    return /^%\d+$/.test(word) ? { pane: word } : undefined;
  }

  /** Finds a pane on the asker's own server, or on the default server if the asker is outside tmux. */
  async findPane(address: PaneAddress, asker: FoundAsker): Promise<Target> {
    const refusal = (why: string): OvviError => new OvviError("pane_not_found", `pane ${address.pane} ${why}`);
    if (!this.checkEnabled()) throw refusal("is tmux's, and the config has `tmux = false`");
    const session = asker.terminalPane?.session ?? (await this.servers.discover())[0];
    const pane = await session?.readPane(address.pane);
    if (!session || !pane) throw refusal(`is not in tmux on ${this.context.machine.name}`);
    return { session, pane };
  }

  /** Returns whether the config enables tmux, which can change at any time. If it does not, drops every server. */
  private checkEnabled(): boolean {
    const { tmux } = this.context.config();
    if (!tmux) for (const session of this.servers.all()) session.end();
    return tmux;
  }
}

/**
 * `TMUX_PANE` is inherited by whatever a pane starts, such as an editor with terminals of its own, so the caller's
 * ancestors decide. The variable is believed only of a caller in no terminal at all, such as a job that left its shell.
 */
async function truePane(
  session: TmuxSession,
  claimed: Pane | undefined,
  lineage: Ancestor[],
): Promise<Pane | undefined> {
  // A job that tmux runs for a pane, as with `run-shell`, is in no pane and no terminal.
  if (!lineage.some(({ inTerminal }) => inTerminal)) return claimed;
  const pids = lineage.map(({ pid }) => pid);
  if (!pids.includes(Number(session.server.pid))) return undefined;
  if (!session.paneRunning(pids)) await session.refresh();
  return session.paneRunning(pids);
}
