import { hash } from "node:crypto";
import { senderOf } from "../attention/notification.ts";
import { DESK } from "../protocol/pane.ts";
import type { Asker, Target } from "../session/asker.ts";
import type { Opener } from "../store/reviews.ts";

const ID_LENGTH = 12;

/** Returns what tells an agent with hooks from every other, on any machine. */
export function agentKey(machine: string, confined: boolean, program: string, session: string): string {
  return JSON.stringify([machine, confined, program, session]);
}

export function agentIdOf(key: string): string {
  return hash("sha256", key).slice(0, ID_LENGTH);
}

/** An agent with no hooks is known by its terminal, which stays the same when its pane moves. */
export function paneAgentId(target: Target, program: string): string {
  return terminalAgentId(target.session.machine.id, terminalOf(target), program);
}

export function terminalOf({ session, pane }: Target): [session: string, terminal: string] {
  return [session.name, pane.terminal ?? pane.id];
}

export function terminalAgentId(machine: string, terminal: readonly string[], program: string): string {
  return agentIdOf(JSON.stringify([machine, ...terminal, program]));
}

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
  if (isSameAgent(one, other)) return false;
  // The words for a pane change with its labels. Only on the desk do they say more than its id does.
  const places = (["machineId", "session", "pane", "agent"] as const).some((part) => one[part] !== other[part]);
  return places || (one.pane === DESK && one.source !== other.source);
}
