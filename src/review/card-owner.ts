import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import type { Agents } from "../agents/registry.ts";
import type { AgentView } from "../agents/view.ts";
import { At } from "../session/ref-schemas.ts";
import type { SessionIndex } from "../session/session-index.ts";

const MAX_EARLIER = 10;

const OwnedCard = v.object({
  iid: v.string(),
  /** The process of an agent that had no hooks then. The next agent in its pane has the same id, but not this. */
  leader: v.optional(v.object({ pid: v.number(), start: v.optional(v.string()) })),
});
export type OwnedCard = v.InferOutput<typeof OwnedCard>;

/** An agent that has cards, with what tells it again under another id. */
export const Owner = v.object({
  id: v.string(),
  /** The ids that it has had before, under which it may have asked for a review. */
  earlier: v.array(v.string()),
  machine: v.string(),
  /** Whether hooks have named the agent. If not, `id` stands for its program in its terminal. */
  hooked: v.boolean(),
  seat: v.optional(v.string()),
  process: v.optional(v.string()),
  pane: v.optional(At),
  cards: v.array(OwnedCard),
});
export type Owner = v.InferOutput<typeof Owner>;

/** Describes the agent as it is now. `before` are the owners that it has been. */
export function ownerOf({ id, machine, seat, pane }: AgentView, before: readonly Owner[], agents: Agents): Owner {
  const ids = new Set(before.flatMap((owner) => [...owner.earlier, owner.id]));
  const earlier = [...ids].filter((other) => other !== id).slice(-MAX_EARLIER);
  const [hooked, process] = [agents.hooked(id) !== undefined, processOf(id, agents)];
  // An agent that never had a seat is one of several in its process, and has no successor.
  return {
    id,
    earlier,
    machine,
    hooked,
    seat: seat ?? before[0]?.seat,
    process,
    pane,
    cards: before.flatMap(({ cards }) => cards),
  };
}

/**
 * Returns the agent that an owner is now. One that is `away` may come back, as it does after `/clear`, when it is
 * resumed or when its machine connects. One that is `gone` could not be told from the next agent in its pane.
 */
export function successorOf(owner: Owner, agents: Agents, sessionIndex: SessionIndex): AgentView | "away" | "gone" {
  const same = agents.find(owner.id);
  if (same) return same;
  const isInSight = owner.pane !== undefined && sessionIndex.session(owner.pane) !== undefined;
  if (!owner.hooked) return isInSight ? "gone" : "away";
  // The next agent that is started in a pane has the same seat too, so only the process tells `/clear` from that.
  const isHeir = ({ id, machine, pane }: AgentView): boolean =>
    machine === owner.machine && processOf(id, agents) === owner.process && isDeepStrictEqual(pane, owner.pane);
  const heirs = owner.process && owner.seat ? agents.all().filter(isHeir) : [];
  // A listener that catches up may read the new conversation before the old one's end, and then gives it no seat.
  return (heirs.length === 1 ? heirs[0] : heirs.find(({ seat }) => seat === owner.seat)) ?? "away";
}

function processOf(id: string, agents: Agents): string | undefined {
  const process = agents.hooked(id)?.record.process;
  return process && `${process.pid} ${process.start ?? ""}`;
}
