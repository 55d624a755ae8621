import { pause } from "../async/abort.ts";
import { Changes } from "../async/changes.ts";
import { isRequestId } from "../protocol/id.ts";
import { TAKE_DEADLINE_MS } from "../protocol/limits.ts";
import type { Target } from "../session/asker.ts";
import type { Sessions } from "../session/sessions.ts";

const REMEMBERED_IDS = 256;
/** A client rings a few milliseconds after it writes, so the first looks come quickly. */
const [FIRST_LOOK_MS, SLOWEST_LOOK_MS] = [4, 100];

/** Protocol 1's own doorbell: which pane carries which request id. */
export class Tokens {
  private readonly carriers = new Map<string, Target>();
  private readonly news = new Changes();
  private waiting = 0;
  private looking = false;
  private rest = FIRST_LOOK_MS;

  /** True the first time for each id. */
  hear(id: string, carrier: Target): boolean {
    if (!isRequestId(id) || this.carriers.has(id)) return false;
    this.carriers.set(id, carrier);
    if (this.carriers.size > REMEMBERED_IDS) this.carriers.delete(this.carriers.keys().next().value ?? "");
    this.news.announce();
    return true;
  }

  carrier(id: string): Target | undefined {
    return this.carriers.get(id);
  }

  /** Reads the pane lists until the token shows, because its event can be stuck behind seconds of others. */
  async find(id: string, sessions: Sessions, signal: AbortSignal): Promise<Target | undefined> {
    const deadline = performance.now() + TAKE_DEADLINE_MS;
    this.waiting++;
    this.rest = FIRST_LOOK_MS;
    if (!this.looking) void this.look(sessions, signal);
    while (!this.carriers.has(id) && !signal.aborted && performance.now() < deadline) {
      await this.news.next(signal, deadline - performance.now());
    }
    this.waiting--;
    return this.carriers.get(id);
  }

  /** One reader serves all who wait. A session that is slow to answer holds up no other. */
  private async look(sessions: Sessions, signal: AbortSignal): Promise<void> {
    this.looking = true;
    const busy = new Set<unknown>();
    sessions.discover().catch(() => {});
    while ((await pause(this.rest, signal)) && this.waiting > 0) {
      this.rest = Math.min(this.rest * 1.5, SLOWEST_LOOK_MS);
      for (const session of sessions.herdr().filter((session) => !busy.has(session))) {
        busy.add(session);
        void session
          .lookForTokens()
          .catch(() => {})
          .then(() => busy.delete(session));
      }
    }
    this.looking = false;
  }
}
