import { OvviError } from "../../protocol/errors.ts";
import { isOnDesk, type PaneAddress, parseHerdrPane, sessionNameOf } from "../../protocol/pane.ts";
import type { Ring } from "../../protocol/ring.ts";
import type { Target } from "../asker.ts";
import type { IncomingRequest, ProviderContext, SessionProvider } from "../provider.ts";
import type { Session } from "../session.ts";
import { RequestTokens } from "./request-tokens.ts";
import { HerdrServers } from "./servers.ts";
import { HerdrSession } from "./session.ts";

const DEFAULT_SESSION = "default";

export class HerdrProvider implements SessionProvider {
  readonly paneExamples = ["w1:p3", "<session>/w1:p3"];
  readonly parsePane = parseHerdrPane;
  private readonly servers: HerdrServers;
  private readonly tokens: RequestTokens;

  constructor(private readonly context: ProviderContext) {
    this.servers = new HerdrServers(context, (id, session, pane) => {
      if (this.tokens.record(id, { session, pane })) context.requestAnnounced(id);
    });
    this.tokens = new RequestTokens(this.servers, context.signal);
  }

  sessions(): Session[] {
    return this.servers.all();
  }

  discover(): Promise<void> {
    return this.servers.discover();
  }

  watch(): Promise<void> {
    return this.servers.watch();
  }

  /** ovvi starts no herdr, so this needs one that runs. */
  async addSpace(label: string, cwd: string): Promise<Target | undefined> {
    const running = this.servers.all();
    const session = running.find(({ name }) => name === DEFAULT_SESSION) ?? running[0];
    return session && { session, pane: await session.addSpace(label, cwd) };
  }

  /** Finds the asker by the pane that carries its token, or else by its ring. A miss makes it ask herdr afresh. */
  async findAsker({ id, ring, confined }: IncomingRequest): Promise<Target | undefined> {
    const carrier = this.tokens.paneOf(id);
    if (carrier) return carrier;
    if (!ring) return this.tokens.waitFor(id);
    if (ring.pane === undefined || isOnDesk(ring.pane)) return undefined;
    const session = await this.sessionOf(ring, confined);
    const pane = session?.knownPane(ring.pane) ?? (await session?.readPane(ring.pane));
    return session && pane && { session, pane };
  }

  async findPane(address: PaneAddress, asker: Target): Promise<Target> {
    const name = address.session ?? (asker.session instanceof HerdrSession ? asker.session.name : DEFAULT_SESSION);
    const session = await this.servers.named(name);
    if (!session)
      throw new OvviError("pane_not_found", `no herdr session ${name} runs on ${this.context.machine.name}`);
    const pane = await session.readPane(address.pane);
    if (!pane) throw new OvviError("pane_not_found", `pane ${address.pane} is not in herdr session ${name}`);
    return { session, pane };
  }

  private async sessionOf({ socket, session }: Ring, confined: boolean): Promise<Session | undefined> {
    if (socket === undefined) return this.servers.named(session ?? DEFAULT_SESSION);
    // A pane's config folder can differ from ours, so its socket may be one that we did not find. But a sandboxed
    // process must not get us to write to a socket of its choice.
    const known = await this.servers.at(socket);
    if (known || confined) return known;
    return this.servers.join({ name: sessionNameOf(socket) ?? DEFAULT_SESSION, socket, via: "ring" });
  }
}
