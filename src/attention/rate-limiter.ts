import { OvviError } from "../protocol/errors.ts";
import { NOTIFY_INTERVAL_MS } from "../protocol/limits.ts";

/** A desk asker can change its folder at will, so the limit for each asker alone would not bound a machine. */
const NOTIFICATIONS_PER_MACHINE = 60;
const MACHINE_INTERVAL_MS = 60_000;

interface Reservation {
  machine: string;
  asker: string;
  at: number;
}

/** The limits on the person's attention. */
export class RateLimiter {
  private readonly reservations = new Set<Reservation>();

  constructor(private readonly now: () => number) {}

  /** Takes a slot before delivery, so concurrent calls cannot all pass. Returns a function that frees the slot. */
  reserve(machine: string, asker: string): () => void {
    const refusal = this.refusal(machine, asker);
    if (refusal) throw refusal;
    const reservation = { machine, asker, at: this.now() };
    this.reservations.add(reservation);
    return () => this.reservations.delete(reservation);
  }

  isFree(machine: string, asker: string, perMinute?: number): boolean {
    return this.refusal(machine, asker, perMinute) === undefined;
  }

  private refusal(machine: string, asker: string, perMinute = NOTIFICATIONS_PER_MACHINE): OvviError | undefined {
    const now = this.now();
    for (const reservation of this.reservations)
      if (now - reservation.at >= MACHINE_INTERVAL_MS || reservation.at > now) this.reservations.delete(reservation);
    const reservations = [...this.reservations].filter((reservation) => reservation.machine === machine);
    const refuse = (rule: string, free: number): OvviError =>
      new OvviError("rate_limited", `${rule}; try again in ${Math.ceil((free - now) / 1000)} s`);

    const own = reservations.find(
      (reservation) => reservation.asker === asker && now - reservation.at < NOTIFY_INTERVAL_MS,
    );
    if (own) return refuse("a pane may send one notification every 10 s", own.at + NOTIFY_INTERVAL_MS);
    if (reservations[0] && reservations.length >= perMinute) {
      return refuse(`a machine may send ${perMinute} notifications a minute`, reservations[0].at + MACHINE_INTERVAL_MS);
    }
    return undefined;
  }
}
