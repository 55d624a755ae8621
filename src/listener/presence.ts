import type { Machine } from "../machine/machine.ts";
import { codeOf, messageOf } from "../protocol/errors.ts";
import { PRESENCE_INTERVAL_MS } from "../protocol/limits.ts";
import type { Presence } from "../protocol/presence.ts";
import { PROTOCOL } from "../protocol/version.ts";
import { pause } from "../rpc/abort.ts";
import type { Sessions } from "../session/sessions.ts";
import type { Station } from "./station.ts";

const TAKE_MS = 50;
/** The bell's way here and the take's way back, with as much again to spare. */
const TAKE_ROUND_TRIPS = 2;

/** Tells one machine that this listener serves it: the presence file, and the marks in herdr. */
export class PresenceKeeper {
  private failing = false;

  constructor(
    private readonly machine: Machine,
    private readonly sessions: Sessions,
    private readonly station: Station,
  ) {}

  async keep(signal: AbortSignal): Promise<void> {
    this.sessions.changes.listen(() => void this.write(), signal);
    while (await pause(PRESENCE_INTERVAL_MS, signal)) {
      void this.write();
      for (const session of this.sessions.herdr()) void session.marks.renew();
      // A server that was too slow to answer gets another chance.
      this.sessions.discover().catch(() => {});
    }
  }

  async write(): Promise<void> {
    try {
      await this.machine.presence.write(this.describe());
      this.failing = false;
    } catch (error) {
      if (codeOf(error) === "closed") return;
      if (!this.failing) this.station.warn(`${this.machine.name}: cannot write the presence file: ${messageOf(error)}`);
      this.failing = true;
    }
  }

  /** Listeners share their marks, so those of a session that another follows must stay. */
  async leave(sessions: ReturnType<Sessions["herdr"]>): Promise<void> {
    const shared = new Set(
      (await this.machine.presence.leave({})).flatMap((other) => other.sessions.map(({ socket }) => socket)),
    );
    await Promise.all(sessions.filter(({ socket }) => !shared.has(socket)).map((session) => session.marks.clear()));
  }

  private describe(): Presence {
    return {
      protocol: PROTOCOL,
      remote: this.machine.remote,
      rank: this.station.rank(),
      desk: this.station.desk,
      take_ms: Math.round(TAKE_MS + TAKE_ROUND_TRIPS * this.machine.roundTripMs),
      sessions: this.sessions.all().map(({ name, socket }) => ({ name, socket, shown: [] })),
    };
  }
}
