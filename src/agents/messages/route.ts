import { isAtRest, stateForPrompts } from "../../protocol/agent-state.ts";
import { isCommand, type Message } from "../../protocol/message.ts";
import type { Channel } from "../../protocol/message-state.ts";
import type { AgentRecord } from "../../store/agents.ts";
import type { OwnChannel } from "../own-channel.ts";
import { adapterNamed } from "../table.ts";
import type { AgentView } from "../view.ts";
import type { Outboxes } from "./outboxes.ts";

/** The ways in which one agent can be reached now. */
export interface Reach {
  channel: Channel;
  /** The program's own channel, whether or not this agent has it. */
  own?: OwnChannel;
  hasKeys: boolean;
  /** Says why the agent's own channel takes no message for now. */
  stalled?: string;
}

export function reachOf(agent: AgentView, record: AgentRecord | undefined, outboxes: Outboxes): Reach {
  const own = adapterNamed(agent.program)?.channel;
  const none = (advice: string): Reach => ({ channel: { kind: "none", advice }, hasKeys: false });
  if (!own) return none(`ovvi knows no way to send ${agent.program} a message.`);
  if (agent.confined) return none("It runs in a sandbox, where ovvi cannot tell it from another program.");
  const hasKeys = agent.pane !== undefined && !record?.headless;
  const listens = outboxes.listens(agent.machine, record?.process?.pid);
  const advice = own.advice(record !== undefined, hasKeys);
  const isHeard = record?.process !== undefined && !record.headless;
  if (own.kind === "queue" && isHeard)
    return { channel: { kind: own.kind }, own, hasKeys, stalled: record.state === "idle" ? own.stalled : undefined };
  if (own.kind === "hook" && isHeard) {
    if (!isAtRest(stateForPrompts(record))) return { channel: { kind: own.kind }, own, hasKeys };
    return { channel: hasKeys ? { kind: "keys" } : { kind: own.kind, advice }, own, hasKeys, stalled: own.stalled };
  }
  if ((own.kind === "mod" || own.kind === "extension") && record?.process && listens)
    return { channel: { kind: own.kind }, own, hasKeys };
  if (listens === undefined) return { channel: { kind: "unknown" }, own, hasKeys };
  if (record?.headless && own.kind !== "queue") return none("It has no terminal, as when a script has started it.");
  return { channel: { kind: hasKeys ? "keys" : "none", advice }, own, hasKeys };
}

/** Says why only keys can deliver this text. */
export function whyTyped(text: string, { own }: Reach): string | undefined {
  return isCommand(text) ? "A message that begins with / or ! is a command." : own?.refuses?.(text);
}

/** Says why nothing can ever deliver this text. */
export function whyRefused(text: string, reach: Reach): string | undefined {
  const { channel, own, hasKeys } = reach;
  if (channel.kind === "none") return `This agent cannot take messages. ${channel.advice}`;
  const [typed, changed] = [whyTyped(text, reach), own?.typingChanges?.(text)];
  if (typed && !hasKeys)
    return `${typed} It would have to be typed, and ovvi cannot type into this agent's terminal. To send it as text, put a word or a quote first.`;
  if (changed && (typed || channel.kind === "keys")) return [typed, changed, channel.advice].filter(Boolean).join(" ");
  return undefined;
}

/** Chooses who delivers a message that nobody has claimed, or says why nobody can for now. */
export function routeOf(
  { state, typed, why }: Message,
  { channel: { kind, advice }, hasKeys, stalled }: Reach,
): { by: "extension" | "queue" | "hook" | "keys" } | { held: string } {
  if (state === "waiting" && !typed && !stalled && kind !== "keys" && kind !== "none")
    return { by: kind === "queue" || kind === "hook" ? kind : "extension" };
  return hasKeys ? { by: "keys" } : { held: why ?? stalled ?? advice ?? "ovvi can no longer type into its terminal." };
}
