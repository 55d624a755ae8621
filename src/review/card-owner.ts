import * as v from "valibot";
import type { Agents } from "../agents/registry.ts";
import type { AgentView } from "../agents/view.ts";
import { At } from "../session/ref-schemas.ts";
import type { SessionIndex } from "../session/session-index.ts";

export type AgentSource = Pick<Agents, "changes" | "all" | "find" | "hooked">;

/** An agent that has cards, with what tells it again under another id. */
export const Owner = v.object({
  id: v.string(),
  machine: v.string(),
  /** Whether hooks have named the agent. If not, `id` stands for its program in its terminal. */
  hooked: v.boolean(),
  seat: v.optional(v.string()),
  process: v.optional(v.string()),
  pane: v.optional(At),
  /** The iids of its cards. */
  cards: v.array(v.string()),
});
export type Owner = v.InferOutput<typeof Owner>;

export function ownerOf({ id, machine, seat, pane }: AgentView, cards: string[], agents: AgentSource): Owner {
  return { id, machine, hooked: agents.hooked(id) !== undefined, seat, process: processOf(id, agents), pane, cards };
}

/**
 * Returns the agent that an owner is now. One that is `away` may come back, as it does after `/clear`, when it is
 * resumed or when its machine connects. One that is `gone` could not be told from the next agent in its pane.
 */
export function successorOf(
  owner: Owner,
  agents: AgentSource,
  sessionIndex: SessionIndex,
): AgentView | "away" | "gone" {
  const same = agents.find(owner.id);
  if (same) return same;
  const isInSight = owner.pane !== undefined && sessionIndex.session(owner.pane) !== undefined;
  if (!owner.hooked) return isInSight ? "gone" : "away";
  // The next agent that is started in a pane has the same seat too, so only the process tells `/clear` from that.
  const next = owner.process ? agents.find(owner.seat) : undefined;
  return next && processOf(next.id, agents) === owner.process ? next : "away";
}

function processOf(id: string, agents: AgentSource): string | undefined {
  const process = agents.hooked(id)?.record.process;
  return process && `${process.pid} ${process.start ?? ""}`;
}
