import { pause } from "../../async/abort.ts";
import { Backoff } from "../../async/backoff.ts";
import { Changes } from "../../async/changes.ts";
import { isRequestId } from "../../protocol/id.ts";
import { TAKE_DEADLINE_MS } from "../../protocol/limits.ts";
import type { Target } from "../asker.ts";
import type { HerdrServers } from "./servers.ts";

const REMEMBERED_IDS = 256;
/** A client rings a few milliseconds after it writes, so the first polls come quickly. */
const [FIRST_LOOK_MS, SLOWEST_LOOK_MS] = [4, 100];

/** Tracks which pane carries which request id as a token, which is how protocol 1 announces a request. */
export class RequestTokens {
  private readonly panes = new Map<string, Target>();
  private readonly recorded = new Changes();
  private waiting = 0;
  private polling = false;
  private readonly backoff = new Backoff(FIRST_LOOK_MS, SLOWEST_LOOK_MS);

  constructor(
    private readonly servers: HerdrServers,
    private readonly signal: AbortSignal,
  ) {}

  /** Records the pane that carries an id, and returns true the first time for each id. */
  record(id: string, carrier: Target): boolean {
    if (!isRequestId(id) || this.panes.has(id)) return false;
    this.panes.set(id, carrier);
    if (this.panes.size > REMEMBERED_IDS) this.panes.delete(this.panes.keys().next().value ?? "");
    this.recorded.announce();
    return true;
  }

  paneOf(id: string): Target | undefined {
    return this.panes.get(id);
  }

  /** Reads the pane lists until the token shows, because its event can be stuck behind seconds of others. */
  async waitFor(id: string): Promise<Target | undefined> {
    const { signal } = this;
    const deadline = performance.now() + TAKE_DEADLINE_MS;
    this.waiting++;
    this.backoff.reset();
    if (!this.polling) void this.poll();
    while (!this.panes.has(id) && !signal.aborted && performance.now() < deadline) {
      await this.recorded.next(signal, deadline - performance.now());
    }
    this.waiting--;
    return this.panes.get(id);
  }

  /** One polling loop serves every waiting request. A session that is slow to answer holds up no other. */
  private async poll(): Promise<void> {
    this.polling = true;
    const busy = new Set<unknown>();
    this.servers.discover().catch(() => {});
    while ((await pause(this.backoff.next(), this.signal)) && this.waiting > 0) {
      for (const session of this.servers.all().filter((session) => !busy.has(session))) {
        busy.add(session);
        void session
          .lookForTokens()
          .catch(() => {})
          .then(() => busy.delete(session));
      }
    }
    this.polling = false;
  }
}
