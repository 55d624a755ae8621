import { pause } from "../../async/abort.ts";
import { Changes } from "../../async/changes.ts";
import { isRequestId } from "../../protocol/id.ts";
import { TAKE_DEADLINE_MS } from "../../protocol/limits.ts";
import type { Target } from "../asker.ts";
import type { Sessions } from "../sessions.ts";

const REMEMBERED_IDS = 256;
/** A client rings a few milliseconds after it writes, so the first looks come quickly. */
const [FIRST_LOOK_MS, SLOWEST_LOOK_MS] = [4, 100];

/** Protocol 1's own doorbell: which pane carries which request id. */
export class RequestTokens {
  private readonly panes = new Map<string, Target>();
  private readonly recorded = new Changes();
  private waiting = 0;
  private polling = false;
  private pauseMs = FIRST_LOOK_MS;

  /** True the first time for each id. */
  record(id: string, paneOf: Target): boolean {
    if (!isRequestId(id) || this.panes.has(id)) return false;
    this.panes.set(id, paneOf);
    if (this.panes.size > REMEMBERED_IDS) this.panes.delete(this.panes.keys().next().value ?? "");
    this.recorded.announce();
    return true;
  }

  paneOf(id: string): Target | undefined {
    return this.panes.get(id);
  }

  /** Reads the pane lists until the token shows, because its event can be stuck behind seconds of others. */
  async find(id: string, sessions: Sessions, signal: AbortSignal): Promise<Target | undefined> {
    const deadline = performance.now() + TAKE_DEADLINE_MS;
    this.waiting++;
    this.pauseMs = FIRST_LOOK_MS;
    if (!this.polling) void this.poll(sessions, signal);
    while (!this.panes.has(id) && !signal.aborted && performance.now() < deadline) {
      await this.recorded.next(signal, deadline - performance.now());
    }
    this.waiting--;
    return this.panes.get(id);
  }

  /** One reader serves all who wait. A session that is slow to answer holds up no other. */
  private async poll(sessions: Sessions, signal: AbortSignal): Promise<void> {
    this.polling = true;
    const busy = new Set<unknown>();
    sessions.discover().catch(() => {});
    while ((await pause(this.pauseMs, signal)) && this.waiting > 0) {
      this.pauseMs = Math.min(this.pauseMs * 1.5, SLOWEST_LOOK_MS);
      for (const session of sessions.herdr().filter((session) => !busy.has(session))) {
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
