import type { Keyboards } from "../agents/keyboards.ts";
import type { Agents } from "../agents/registry.ts";
import { loadAgent } from "../agents/table.ts";
import type { Delivery } from "../comments/comment.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Target } from "../session/asker.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { Opener } from "../store/reviews.ts";

export interface DeliveryContext {
  sessionIndex: SessionIndex;
  keyboards: Keyboards;
  agents: Agents;
}

/** Gives comments that nobody waits for to the agent that opened their card. It never throws. */
export async function deliver(opener: Opener | undefined, text: string, context: DeliveryContext): Promise<Delivery> {
  if (!opener?.occupant) return { how: "copy", why: "No agent in herdr or tmux is known to have opened this card." };
  const to = opener.source;
  const isOpener = async (target: Target): Promise<boolean> =>
    (await context.agents.occupant(target)) === opener.occupant;
  // After a failure with the text on its way, a second copy might reach the agent too.
  let underWay = false;
  try {
    const session = context.sessionIndex.session({ machine: opener.machineId, session: opener.session });
    const pane = await session?.readPane(opener.pane);
    const target = session && pane && { session, pane };
    if (!target || !(await isOpener(target)))
      return { how: "copy", to, why: "The agent that opened this card has quit." };
    const channel = await findChannel(target, context.agents);
    underWay = channel !== undefined;
    if (await channel?.(text)) return { how: "channel", to };
    underWay = false;
    await context.keyboards.sendPromptIf(isOpener, target, text, () => {
      underWay = true;
    });
    return { how: "typed", to };
  } catch (error) {
    return { how: underWay ? "unsure" : "copy", to, why: messageOf(error) };
  }
}

/** Only hooks report an agent's session. The registry may still hold the session of an earlier process in the pane. */
async function findChannel(target: Target, agents: Agents): Promise<((text: string) => Promise<boolean>) | undefined> {
  const { session, pane } = target;
  const record = agents.hookedIn(target)?.record;
  const queue = (await loadAgent(record?.program))?.queue;
  if (!queue || !record) return undefined;
  const foreground = await session.controls?.foreground(pane.id);
  const isThere = foreground?.processes.some(({ pid }) => pid === record.process?.pid);
  return isThere ? (text) => queue(session.machine, record, text) : undefined;
}
