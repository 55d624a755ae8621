import type { PaneRef } from "../session/ref.ts";
import type { AgentRecord } from "../store/agents.ts";
import type { HookedAgent } from "./hooked.ts";
import { agentIdOf } from "./identity.ts";

/** Each live agent's seat, by its id. An agent that began while another had its seat has none. */
export type Seats = ReadonlyMap<string, string | undefined>;

/** An agent keeps what it got when it was first seen, so that a box in which the person types is never drawn anew. */
export function seatsAfter(before: Seats, agents: readonly HookedAgent[]): Seats {
  const live = agents.filter(({ record }) => record.state !== "ended");
  const seats = new Map(live.flatMap(({ id }) => (before.has(id) ? [[id, before.get(id)]] : [])));
  const taken = new Set(seats.values());
  for (const { id, record } of live.filter(({ id }) => !before.has(id))) {
    const seat = ownSeat(record);
    seats.set(id, taken.has(seat) ? undefined : seat);
    taken.add(seat);
  }
  return seats;
}

export function paneSeat({ machine, session, pane }: PaneRef, program: string): string {
  return agentIdOf(JSON.stringify(["seat", machine, session, pane, program]));
}

/** A sandbox can claim any pane, and an agent that another has started inherits that one's. */
function ownSeat({ machine, program, process, at, headless, sender }: AgentRecord): string | undefined {
  if (headless || sender.confined) return undefined;
  if (at) return paneSeat(at, program);
  return process && agentIdOf(JSON.stringify([machine, program, process.pid, process.start]));
}
