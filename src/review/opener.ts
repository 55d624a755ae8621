import { senderOf } from "../attention/notification.ts";
import { DESK } from "../protocol/pane.ts";
import type { Asker, Target } from "../session/asker.ts";
import type { Opener } from "../store/reviews.ts";

export function openerOf(asker: Asker): Opener {
  return { ...senderOf(asker), cwd: asker.cwd, caller: asker.caller };
}

/** Two callers that have neither a pane nor a caller id are never treated as the same agent. */
export function isSameAgent(one: Omit<Opener, "cwd">, other: Omit<Opener, "cwd">): boolean {
  if (one.machineId !== other.machineId || one.agent !== other.agent || one.confined !== other.confined) return false;
  if (one.caller && other.caller) return one.caller === other.caller;
  return one.pane !== DESK && one.pane === other.pane && one.session === other.session;
}

/** Two callers that nothing tells apart, such as plain shells in one folder, are never treated as different agents. */
export function isOtherAgent(one: Opener, other: Opener): boolean {
  if (one.caller && other.caller && one.confined === other.confined) return one.caller !== other.caller;
  return !isSameAgent(one, other) && one.source !== other.source;
}

/** Returns a key that tells the pane's agent from any earlier or later one, or undefined if no agent runs there. */
export async function occupantKey({ session, pane }: Target): Promise<string | undefined> {
  const group = pane.agent && (await session.controls?.foreground(pane.id))?.group;
  return group ? JSON.stringify([pane.agent, pane.terminal, group]) : undefined;
}
