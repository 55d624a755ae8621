import { isAtRest } from "../../protocol/agent-state.ts";
import { isUnderWay, type Recipient } from "../../protocol/message.ts";
import type { Channel, MessageState } from "../../protocol/message-state.ts";
import { shorten, shortFolder } from "../../protocol/text.ts";
import type { AgentView } from "../view.ts";
import type { KnownMessage, MessageRef } from "./outboxes.ts";
import { type Reach, routeOf } from "./route.ts";

const PREVIEW_LENGTH = 2000;

/** A message, as every window and command sees it. */
export interface MessageView extends MessageRef {
  /** The text, or the start of a long one. */
  text: string;
  /** The agent that it was sent to, in words. */
  to: string;
  state: MessageState;
  /** A sentence that says what the message waits for, or what went wrong and what to do. */
  why?: string;
  /** Whether it is out of the agent's hands, so that the person can edit it or take it back. */
  isOurs: boolean;
  /** A device of the scope `answer` sent it. */
  limited: boolean;
}

export interface ReachableAgent extends AgentView {
  channel: Channel;
  /** Its messages that are not yet in its conversation, or have just arrived there, oldest first. */
  messages: MessageView[];
}

export interface Situation {
  agent: AgentView;
  reach: Reach;
  /** The agent's messages, oldest first. */
  queue: readonly KnownMessage[];
}

/** `connected` says whether the message's machine is. A message whose agent has gone has no `situation`. */
export function messageView(message: KnownMessage, connected: boolean, situation?: Situation): MessageView {
  const { id, machine, text, to, state, limited = false } = message;
  const isOurs = state !== "handed" && state !== "delivered";
  const view = { id, machine, text: shorten(text, PREVIEW_LENGTH), to: recipientWords(to), isOurs, limited };
  return { ...view, ...standing(message, connected, situation) };
}

export function recipientWords({ program, folder }: Recipient): string {
  return folder ? `${program} in ${shortFolder(folder)}` : program;
}

function standing(
  message: KnownMessage,
  connected: boolean,
  situation?: Situation,
): Pick<MessageView, "state" | "why"> {
  const { state, why, by, unsent, obstacle } = message;
  if (state === "delivered" || state === "unsure" || state === "returned") return { state, why };
  if (state === "handed") {
    const held = why ?? (by === "queue" ? situation?.reach.stalled : undefined);
    return held ? { state: "held", why: held } : { state: "handed_over", why: situation && whenRead(situation.agent) };
  }
  if (!connected && unsent) return { state: "waiting", why: "It is sent once its machine is connected." };
  if (!connected) return { state: "waiting", why: "Its machine is not connected, so this may be out of date." };
  if (unsent?.fault) return { state: "held", why: `Its machine cannot store it yet: ${unsent.fault}` };
  if (!situation || unsent) return { state: "waiting" };
  const { agent, reach, queue } = situation;
  const isBehind = queue.slice(0, queue.indexOf(message)).some((one) => isUnderWay(one) && one.state !== "handed");
  if (isBehind) return { state: "waiting", why: "It follows the message before it." };
  const route = routeOf(message, reach);
  if ("held" in route) return { state: "held", why: route.held };
  if (obstacle) return { state: "held", why: obstacle };
  if (route.by === "extension" || isAtRest(agent.state)) return { state: "waiting" };
  if (agent.state === "needs_you")
    return { state: "waiting", why: "It is sent after you have answered what the agent asks." };
  return {
    state: "waiting",
    why: `It is sent once the agent ${agent.state === "starting" ? "has started" : "is idle"}.`,
  };
}

function whenRead({ state }: AgentView): string | undefined {
  if (state === "needs_you") return "The agent reads it once you have answered what it asks.";
  return state === "working" ? "The agent reads it after its current step." : undefined;
}
