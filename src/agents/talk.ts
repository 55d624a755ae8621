import { pause } from "../async/abort.ts";
import { OvviError } from "../protocol/errors.ts";
import type { Target } from "../session/asker.ts";
import type { Chats } from "./chats.ts";
import { controlsOf } from "./launch.ts";
import { loadAgent } from "./table.ts";

/** herdr resets a request of much over a megabyte. */
const MAX_PROMPT_LENGTH = 100_000;
const KEY_GAP_MS = 100;

/** `asks` is a dialog in the agent's terminal, which only the person may answer. */
export type AgentState = "starting" | "idle" | "working" | "asks";

export async function stateOf({ session, pane }: Target): Promise<AgentState> {
  const agent = await loadAgent(pane.agent);
  if (!agent) return "starting";
  const screen = await controlsOf(session).screen(pane.id);
  if (pane.status === "blocked" || agent.asks?.(screen)) return "asks";
  if (pane.status === "working") return "working";
  // herdr calls an agent idle before it has drawn anything, when it would lose what is typed.
  return pane.status === "unknown" || screen.trim() === "" ? "starting" : "idle";
}

/** The pane as it is this moment, and only if the chat's own agent still runs there. */
async function afresh({ session, pane: { id } }: Target, chats: Chats): Promise<Target> {
  const pane = await session.readPane(id);
  const target = pane && { session, pane };
  // Looking for the conversation ends a chat whose process has been replaced.
  if (target) await chats.conversation(target);
  if (target && chats.of(target)) return target;
  throw new OvviError("failed", "The agent has quit, so nothing was sent.");
}

export async function sendPrompt(known: Target, text: string, chats: Chats): Promise<void> {
  // An escape could end the paste, and what follows would be keys.
  const prompt = text
    .replace(/\r\n?/g, "\n")
    .replace(/(?![\n\t])\p{Cc}/gu, "")
    .toWellFormed();
  if (prompt.trim() === "") throw new OvviError("bad_argument", "The prompt is empty.");
  if (prompt.length > MAX_PROMPT_LENGTH)
    throw new OvviError("bad_argument", "A prompt has at most 100,000 characters.");
  const target = await afresh(known, chats);
  const state = await stateOf(target);
  // Nor while it works: herdr presses Enter 300 ms after the text, and by then a dialog may have opened.
  const hindrance = {
    starting: "is still starting",
    working: "is working",
    asks: "needs you in its terminal",
    idle: "",
  }[state];
  if (hindrance) throw new OvviError("busy", `The agent ${hindrance}, so nothing was sent.`);
  await controlsOf(target.session).prompt(target.pane.id, prompt);
}

/** Only while it works. At another time the key would answer a dialog, or open one. */
export async function stopTurn(known: Target, chats: Chats): Promise<void> {
  const target = await afresh(known, chats);
  const agent = await loadAgent(target.pane.agent);
  if ((await stateOf(target)) !== "working") return;
  for (const key of agent?.stopKeys ?? []) {
    await controlsOf(target.session).press(target.pane.id, [key]);
    // Two escapes at once read as one sequence.
    await pause(KEY_GAP_MS);
  }
}
