import { OvviError } from "../protocol/errors.ts";
import { NOTIFY_INTERVAL_MS } from "../protocol/limits.ts";

/** A desk asker can change its folder at will, so the limit for each asker alone would not bound a machine. */
const NOTIFICATIONS_PER_MACHINE = 60;
const MACHINE_INTERVAL_MS = 60_000;

interface Slot {
  machine: string;
  asker: string;
  at: number;
}

/** The limits on the person's attention. */
export class Gate {
  private readonly slots = new Set<Slot>();

  constructor(private readonly now: () => number) {}

  /** Takes a slot before delivery, so that calls at once cannot all pass. Gives the way to hand it back. */
  reserve(machine: string, asker: string): () => void {
    const refusal = this.refusal(machine, asker);
    if (refusal) throw refusal;
    const slot = { machine, asker, at: this.now() };
    this.slots.add(slot);
    return () => this.slots.delete(slot);
  }

  isFree(machine: string, asker: string): boolean {
    return this.refusal(machine, asker) === undefined;
  }

  private refusal(machine: string, asker: string): OvviError | undefined {
    const now = this.now();
    for (const slot of this.slots) if (now - slot.at >= MACHINE_INTERVAL_MS || slot.at > now) this.slots.delete(slot);
    const slots = [...this.slots].filter((slot) => slot.machine === machine);
    const refuse = (rule: string, free: number): OvviError =>
      new OvviError("rate_limited", `${rule}; try again in ${Math.ceil((free - now) / 1000)} s`);

    const own = slots.find((slot) => slot.asker === asker && now - slot.at < NOTIFY_INTERVAL_MS);
    if (own) return refuse("a pane may send one notification every 10 s", own.at + NOTIFY_INTERVAL_MS);
    if (slots[0] && slots.length >= NOTIFICATIONS_PER_MACHINE) {
      return refuse(
        `a machine may send ${NOTIFICATIONS_PER_MACHINE} notifications a minute`,
        slots[0].at + MACHINE_INTERVAL_MS,
      );
    }
    return undefined;
  }
}
