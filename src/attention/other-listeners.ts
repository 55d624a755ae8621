import * as v from "valibot";
import { Changes } from "../async/changes.ts";
import { ToldPushTroubles } from "../machine/push-trouble.ts";
import type { HeldItem, Presence, Rank, UnpushedNotification } from "../protocol/presence.ts";
import type { ShownPushTrouble } from "../protocol/push-words.ts";
import { brief } from "../protocol/text.ts";

const [MAX_NAME, MAX_WORDS, MAX_ORIGIN, MAX_COUNT] = [40, 200, 300, 9999];
/** The limit for one machine. */
const MAX_LISTENERS = 4;
/** A listener that has gone may only sleep, so what it held stays listed until its deadline, or for this long. */
const GONE_MS = 3_600_000;

/** Another listener, as reported by a machine that both listeners serve. */
export interface OtherListener {
  id: string;
  name?: string;
  /** An https origin and nothing more. */
  origin?: string;
  /** How many items wait there that this listener cannot show. */
  waiting: number;
  /** Those of them that come from a machine that both serve. */
  held: HeldItem[];
  /** The name of the reporting machine. */
  machine: string;
  /** When the listener went to sleep or offline, if it has. */
  goneAt?: number;
}

export interface Reported extends OtherListener {
  unpushed: UnpushedNotification[];
  pushTroubles: ShownPushTrouble[];
  rank: Rank;
  /** How many of the items that it counts are the machine's open items, which this listener shows too. */
  shared: number;
  /** How many of this machine's items it holds without naming them, as 0.2.0 does. */
  unnamed: number;
}

const count = v.fallback(v.pipe(v.number(), v.integer(), v.minValue(0), v.toMaxValue(MAX_COUNT)), 0);
const isOrigin = (text: string): boolean => text.startsWith("https://") && URL.parse(text)?.origin === text;
const Claim = v.object({
  listener: v.pipe(v.string(), v.maxLength(64)),
  name: v.fallback(v.optional(v.string()), undefined),
  origin: v.fallback(v.optional(v.pipe(v.string(), v.maxLength(MAX_ORIGIN), v.check(isOrigin))), undefined),
  waiting: count,
  waiting_here: count,
  shared: count,
  push_troubles: ToldPushTroubles,
});

/** The other listeners on each machine. Any program there can write a presence file, so none is trusted. */
export class OtherListeners {
  readonly changes = new Changes();
  private readonly machines = new Map<string, Reported[]>();

  /** Returns the listeners that hold items which only they can answer, each once. */
  holding(): OtherListener[] {
    const all = [...this.machines.keys()].flatMap((machine) => this.on(machine));
    return [...Map.groupBy(all, ({ id, origin }) => `${id} ${origin}`).values()].flatMap((reports) => {
      const { id, name, origin, machine, goneAt, ...first } =
        reports.find((one) => !one.goneAt) ?? (reports[0] as Reported);
      const held = reports.flatMap((report) => report.held);
      const shared = reports.reduce((sum, report) => sum + report.shared, 0);
      const waiting = Math.max(held.length, first.waiting - shared);
      return waiting > 0 ? { id, name, origin, machine, goneAt, held, waiting } : [];
    });
  }

  /** Returns the troubles of the listeners that are awake, each listener's once. */
  pushTroubles(): ShownPushTrouble[] {
    const all = [...this.machines.values()].flat().filter(({ goneAt, pushTroubles }) => !goneAt && pushTroubles[0]);
    return [...new Map(all.map((other) => [other.id, other])).values()].flatMap(({ name, machine, pushTroubles }) => {
      const listener = `${name ? `the listener ${name}` : "another listener"} (as ${machine} reports)`;
      return pushTroubles.map((trouble) => ({ ...trouble, listener }));
    });
  }

  on(machine: string): Reported[] {
    return (this.machines.get(machine) ?? []).flatMap((other) => {
      if (!other.goneAt) return other;
      const held = other.held.filter(({ deadline }) => Date.now() < Math.min(deadline, (other.goneAt ?? 0) + GONE_MS));
      return held.length > 0 ? { ...other, held } : [];
    });
  }

  /** Replaces a machine's list of listeners. */
  put(machine: { id: string; name: string }, presences: readonly Presence[]): void {
    const now = presences.flatMap((presence) => parseListener(presence, machine.name) ?? []);
    const gone = this.on(machine.id)
      .filter(({ id, held, unnamed }) => held.length + unnamed > 0 && !now.some((other) => other.id === id))
      .map((other) => (other.goneAt ? other : afterLeaving(other)));
    this.machines.set(machine.id, [...now, ...gone].slice(0, MAX_LISTENERS));
    this.changes.announce();
  }

  forget(machine: string): void {
    if (this.machines.delete(machine)) this.changes.announce();
  }
}

/** Returns this listener's push troubles, and then those of the others. */
export function allPushTroubles({
  pusher,
  otherListeners,
}: {
  pusher: { troubles(): ShownPushTrouble[] };
  otherListeners: OtherListeners;
}): ShownPushTrouble[] {
  return [...pusher.troubles(), ...otherListeners.pushTroubles()];
}

function afterLeaving(other: Reported): Reported {
  const { id, unnamed, machine: source } = other;
  const goneAt = Date.now();
  const title = unnamed === 1 ? "1 request waits" : `${unnamed} requests wait`;
  const held =
    unnamed > 0 ? [{ key: `${id} ${goneAt}`, title, source, confined: false, deadline: goneAt + GONE_MS }] : other.held;
  return { ...other, goneAt, held, rank: "headless", waiting: unnamed, shared: 0 };
}

function parseListener(presence: Presence, machine: string): Reported | undefined {
  const claim = v.safeParse(Claim, presence);
  if (!claim.success) return undefined;
  const { listener: id, name, waiting_here, push_troubles = [], ...rest } = claim.output;
  const held = (presence.held ?? []).map((item) => ({
    ...item,
    title: brief(item.title, MAX_WORDS),
    source: brief(item.source, MAX_WORDS),
  }));
  // 0.2.0 waits for events in the mailbox, where no hook puts them any more, and it knows no shared items.
  const isOutdated = presence.agent_events && presence.shared === undefined;
  return {
    ...rest,
    id,
    name: name && brief(name, MAX_NAME),
    rank: presence.rank,
    unnamed: presence.held ? 0 : waiting_here,
    held,
    unpushed: presence.unpushed ?? [],
    pushTroubles: isOutdated ? [{ cause: "outdated", since: 0 }] : push_troubles,
    machine,
  };
}
