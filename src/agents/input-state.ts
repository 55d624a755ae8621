import type { Target } from "../session/asker.ts";
import { programName } from "../session/program-name.ts";
import type { Chats } from "./chats.ts";
import { controlsOf } from "./launch.ts";
import { loadAgent } from "./table.ts";

/** How long a new shell usually takes to read its profile and run the launch line. */
const SHELL_START_MS = 2000;
const INTERRUPT_HINT = /[•·(] ?esc to interrupt\b|^ *esc to interrupt\b/m;

/** `asks` means a dialog in the agent's terminal, which only the person may answer. `absent` means no process. */
export type InputState = "starting" | "absent" | "idle" | "working" | "asks";

export async function readInputState(target: Target, chats: Chats): Promise<InputState> {
  const { session, pane } = target;
  const agent = await loadAgent(pane.agent);
  if (!agent) return (await hasNoProcess(target, chats)) ? "absent" : "starting";
  const screen = await controlsOf(session).screen(pane.id);
  if (pane.status === "blocked" || agent.asks?.(screen)) return "asks";
  if (pane.status === "working" || agent.works?.(screen)) return "working";
  if (pane.status === undefined) {
    // In tmux, the screen is the only sign of the state of an agent without hooks.
    if (INTERRUPT_HINT.test(screen)) return "working";
    return agent.typed(screen) === undefined ? "starting" : "idle";
  }
  // herdr calls an agent idle before the agent has drawn anything, and text typed then would be lost.
  return pane.status === "unknown" || screen.trim() === "" ? "starting" : "idle";
}

/** The pane's processes are checked, because herdr never sees an agent that quits at once. */
async function hasNoProcess(target: Target, chats: Chats): Promise<boolean> {
  const chat = chats.of(target);
  if (!chat || Date.now() - chat.since < SHELL_START_MS) return false;
  const { processes } = await controlsOf(target.session).foreground(target.pane.id);
  return !processes.some(({ argv }) => argv.some((word) => programName(word) === chat.agent));
}
