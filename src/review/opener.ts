import { senderOf } from "../attention/note.ts";
import type { Asker, Target } from "../session/asker.ts";
import type { Opener } from "../store/reviews.ts";

export function openerOf(asker: Asker): Opener {
  return { ...senderOf(asker), cwd: asker.cwd };
}

/** Tells the agent in that pane from any that runs there earlier or later. Undefined if none runs there. */
export async function occupantOf({ session, pane }: Target): Promise<string | undefined> {
  const group = pane.agent && (await session.controls?.foreground(pane.id))?.group;
  return group ? JSON.stringify([pane.agent, pane.terminal, group]) : undefined;
}
