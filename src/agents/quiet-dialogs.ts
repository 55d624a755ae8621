import type { Target } from "../session/asker.ts";
import { controlsOf } from "../session/session.ts";
import type { AgentRecord } from "../store/agents.ts";
import type { Polled } from "./event.ts";
import type { Agents } from "./registry.ts";

/** Joins what a poll has found with the agent's screen, which also shows the dialogs that leave no other trace. */
export async function withScreen(
  polled: Polled | undefined,
  { state }: AgentRecord,
  target: Target,
  agents: Agents,
): Promise<Polled | undefined> {
  if (polled?.state === "needs_you") return polled;
  const { shows } = await agents.look(target);
  if (shows === "dialog") {
    if (state === "needs_you") return undefined;
    return polled ?? { state: "needs_you", text: heading(await controlsOf(target.session).screen(target.pane.id)) };
  }
  if (polled || state !== "needs_you") return polled;
  // The box can come back a moment before the spinner, so it does not show that the turn is over.
  return shows === "turn" || shows === "box" ? { state: "working" } : undefined;
}

/** Returns the first line of text in the screen's last frame. */
function heading(screen: string): string {
  const [, ...frames] = screen.split(/^ ?╭/m);
  return /[^\s│╭╮╰╯─][^│\n]*/.exec(frames.at(-1) ?? "")?.[0].trim() ?? "";
}
