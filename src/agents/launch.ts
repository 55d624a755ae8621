import { OvviError } from "../protocol/errors.ts";
import type { Target } from "../session/asker.ts";
import type { Controls } from "../session/controls.ts";
import type { Placement, Session } from "../session/session.ts";
import type { Agent } from "./agent.ts";
import type { ChatViews } from "./chat-views.ts";

export function controlsOf(session: Session): Controls {
  if (session.controls) return session.controls;
  throw new OvviError("failed", "agents need herdr or tmux: the desk has no terminals");
}

/** Builds a command line that every shell reads alike. A word that would need quoting is passed in a variable. */
function launchLine(argv: readonly string[]): { line: string; env: Record<string, string> } {
  const env: Record<string, string> = {};
  const words = argv.map((word, at) => {
    if (/^[\w/.-]+$/.test(word)) return word;
    env[`OVVI_WORD_${at}`] = word;
    return `"$OVVI_WORD_${at}"`;
  });
  return { line: words.join(" "), env };
}

/** Starts the agent from the user's shell in a new pane, so it gets their profile and the pane outlasts it. */
export async function launchAgent(
  agent: Agent,
  session: Session,
  placement: Placement,
  chats: ChatViews,
): Promise<Target> {
  const controls = controlsOf(session);
  const { machine } = session;
  const program = await machine.process.which({ program: agent.name });
  if (!program) throw new OvviError("failed", `${agent.name} is not installed on ${machine.name}`);
  const { args, env, pin } = await agent.launch(machine, placement.cwd);
  const typed = launchLine([program, ...args]);
  const target = { session, pane: await session.add({ env: { ...env, ...typed.env } }, placement) };
  try {
    chats.begin(target, agent.name, pin);
    await controls.type(target.pane.id, typed.line);
    return target;
  } catch (error) {
    await session.close(target.pane.id).catch(() => {});
    throw error;
  }
}
