import { senderOf } from "../attention/notification.ts";
import { DESK } from "../protocol/pane.ts";
import type { Asker, Target } from "../session/asker.ts";
import type { Opener } from "../store/reviews.ts";

export function openerOf(asker: Asker): Opener {
  return { ...senderOf(asker), cwd: asker.cwd, caller: asker.caller };
}

/** Callers that have no pane, and nothing else to tell them apart, are never taken for one. */
export function isSameAgent(one: Omit<Opener, "cwd">, other: Omit<Opener, "cwd">): boolean {
  if (one.machineId !== other.machineId || one.agent !== other.agent || one.confined !== other.confined) return false;
  if (one.caller && other.caller) return one.caller === other.caller;
  return one.pane !== DESK && one.pane === other.pane && one.session === other.session;
}

/** Callers that nothing tells apart, such as two plain shells in one folder, are never taken for two. */
export function isOtherAgent(one: Opener, other: Opener): boolean {
  if (one.caller && other.caller && one.confined === other.confined) return one.caller !== other.caller;
  return !isSameAgent(one, other) && one.source !== other.source;
}

/** Tells the agent in that pane from any that runs there earlier or later. Undefined if none runs there. */
export async function occupantOf({ session, pane }: Target): Promise<string | undefined> {
  const group = pane.agent && (await session.controls?.foreground(pane.id))?.group;
  return group ? JSON.stringify([pane.agent, pane.terminal, group]) : undefined;
}
