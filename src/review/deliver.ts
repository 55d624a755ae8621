import type { Chats } from "../agents/chats.ts";
import type { Roster } from "../agents/roster.ts";
import { sendPrompt } from "../agents/talk.ts";
import type { Delivery } from "../comments/comment.ts";
import { messageOf } from "../protocol/errors.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { Opener } from "../store/reviews.ts";

export interface DeliveryContext {
  sessionIndex: SessionIndex;
  chats: Chats;
  roster: Roster;
}

/** Gives comments that nobody waits for to the agent that opened their card. It never throws. */
export async function deliver(opener: Opener | undefined, text: string, context: DeliveryContext): Promise<Delivery> {
  const target = opener && context.sessionIndex.find({ ...opener, machine: opener.machineId });
  if (!opener || !target) return { how: "copy", why: "No agent is known to have opened this card." };
  try {
    await sendPrompt(target, text, context.chats);
    return { how: "typed", to: opener.source };
  } catch (error) {
    return { how: "copy", to: opener.source, why: messageOf(error) };
  }
}
