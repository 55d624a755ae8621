import * as v from "valibot";
import { Changes } from "../async/changes.ts";
import type { Presence } from "../protocol/presence.ts";
import { brief } from "../protocol/text.ts";

const [MAX_NAME, MAX_ORIGIN, MAX_COUNT] = [40, 300, 9999];
/** The limit for one machine. */
const MAX_LISTENERS = 4;

/** Another listener, as reported by a machine that both listeners serve. */
export interface OtherListener {
  id: string;
  name?: string;
  /** An https origin and nothing more. */
  origin?: string;
  /** How many pending items that listener has open. */
  waiting: number;
  /** How many of those items come from the reporting machine. */
  waitingHere: number;
  /** The name of the reporting machine. */
  machine: string;
}

const count = v.fallback(v.pipe(v.number(), v.integer(), v.minValue(0), v.toMaxValue(MAX_COUNT)), 0);
const isOrigin = (text: string): boolean => text.startsWith("https://") && URL.parse(text)?.origin === text;
const Claim = v.object({
  listener: v.pipe(v.string(), v.maxLength(64)),
  name: v.fallback(v.optional(v.string()), undefined),
  origin: v.fallback(v.optional(v.pipe(v.string(), v.maxLength(MAX_ORIGIN), v.check(isOrigin))), undefined),
  waiting: count,
  waiting_here: count,
});

/** What the other listeners on each machine hold. Any program there can write a presence file, so none is trusted. */
export class OtherListeners {
  readonly changes = new Changes();
  private readonly machines = new Map<string, OtherListener[]>();

  /** Returns the listeners that hold pending items, each once. */
  holding(): OtherListener[] {
    const all = [...this.machines.values()].flat().filter(({ waiting }) => waiting > 0);
    return [...new Map(all.map((other) => [`${other.id} ${other.origin}`, other])).values()];
  }

  /** Replaces a machine's list of listeners, and returns the listeners that have left it. */
  put(machine: { id: string; name: string }, presences: readonly Presence[]): OtherListener[] {
    const before = this.machines.get(machine.id) ?? [];
    const now = presences.flatMap((presence) => parseListener(presence, machine.name) ?? []).slice(0, MAX_LISTENERS);
    this.machines.set(machine.id, now);
    if (JSON.stringify(now) !== JSON.stringify(before)) this.changes.announce();
    return before.filter(({ id }) => !now.some((other) => other.id === id));
  }
}

function parseListener(presence: Presence, machine: string): OtherListener | undefined {
  const claim = v.safeParse(Claim, presence);
  if (!claim.success) return undefined;
  const { listener, name, origin, waiting, waiting_here } = claim.output;
  return { id: listener, name: name && brief(name, MAX_NAME), origin, waiting, waitingHere: waiting_here, machine };
}
