import type { AgentState } from "../protocol/agent-state.ts";
import type { Target } from "../session/asker.ts";
import { programName } from "../session/program-name.ts";
import type { AgentStatus } from "../session/session.ts";
import { controlsOf } from "../session/session.ts";
import type { ChatRecord } from "../store/chats.ts";
import { SETTLE_MS } from "./hooked.ts";
import { runsLaunchScript, saysSetupFailed } from "./launch-script.ts";
import { loadAgent } from "./table.ts";

/** How long a new shell usually takes to read its profile and run the launch line. */
const SHELL_START_MS = 2000;
/** A task whose shell has taken longer than this needs the person. */
const SLOW_SHELL_MS = 5000;
/** How often a screen is read while a window is open, and how long a reading counts. */
const [READ_MS, COUNTS_MS] = [1500, 30_000];

/**
 * What a pane's screen shows. `absent` means that the agent which was launched there has no process, and `setup` that
 * its project's setup command runs first. `unstarted` is `absent` for a task that the person can start again.
 */
export type ScreenShows =
  "dialog" | "turn" | "box" | "other" | "blank" | "absent" | "unstarted" | "setup" | "failed setup";

const HERDR_STATES: Record<AgentStatus, AgentState | undefined> = {
  blocked: "needs_you",
  working: "working",
  done: "done",
  idle: "idle",
  unknown: undefined,
};

/** The latest reading of each agent's screen. */
export class Screens {
  private readonly readings = new Map<string, { shows: ScreenShows; at: number }>();

  constructor(private readonly changed: () => void) {}

  put(id: string, shows: ScreenShows, at: number): void {
    const before = this.shows(id);
    this.readings.set(id, { shows, at });
    if (shows !== before || shows === "dialog") this.changed();
  }

  shows(id: string): ScreenShows | undefined {
    const reading = this.readings.get(id);
    return reading && Date.now() - reading.at < COUNTS_MS ? reading.shows : undefined;
  }

  /** Whether the screen has shown a dialog well after that time. */
  hasDialogSince(id: string, time: number): boolean {
    return this.shows(id) === "dialog" && (this.readings.get(id)?.at ?? 0) - time > SETTLE_MS;
  }

  isDue(id: string): boolean {
    return Date.now() - (this.readings.get(id)?.at ?? 0) >= READ_MS;
  }

  keepOnly(ids: ReadonlySet<string>): void {
    for (const id of this.readings.keys()) if (!ids.has(id)) this.readings.delete(id);
  }
}

/** `program` is undefined until the agent that `chat` launched has appeared. */
export async function readScreen(
  target: Target,
  program: string | undefined,
  chat: ChatRecord | undefined,
  isHeld: boolean,
): Promise<ScreenShows> {
  const agent = await loadAgent(program);
  if (!agent) return chat ? readLaunch(target, chat, isHeld) : "blank";
  const screen = await controlsOf(target.session).screen(target.pane.id);
  if (agent.asks?.(screen)) return "dialog";
  if (agent.works?.(screen)) return "turn";
  return agent.typed(screen) !== undefined ? "box" : screen.trim() === "" ? "blank" : "other";
}

/** Returns the state of an agent with no hooks. The screen shows what herdr misses, and decides where herdr cannot. */
export function stateWithoutHooks(status: AgentStatus | undefined, shows: ScreenShows | undefined): AgentState {
  const told = status && HERDR_STATES[status];
  if (shows === "absent") return "ended";
  if (told === "needs_you" || shows === "dialog" || shows === "failed setup" || shows === "unstarted")
    return "needs_you";
  if (told === "working" || shows === "turn") return "working";
  // herdr calls an agent idle before the agent has drawn anything, and text typed then would be lost.
  if (shows === "blank") return "starting";
  return told ?? (shows === "box" ? "idle" : "starting");
}

/** The pane's processes are checked, because herdr never sees an agent that quits at once. */
async function readLaunch({ session, pane }: Target, chat: ChatRecord, isHeld: boolean): Promise<ScreenShows> {
  const controls = controlsOf(session);
  const foreground = await controls.foreground(pane.id);
  if (runsLaunchScript(foreground)) {
    if (saysSetupFailed(await controls.screen(pane.id))) return "failed setup";
    return foreground.processes.length > 1 ? "setup" : "blank";
  }
  const runs = foreground.processes.some(({ argv }) => argv.some((word) => programName(word) === chat.agent));
  if (runs || Date.now() - chat.since < (isHeld ? SLOW_SHELL_MS : SHELL_START_MS)) return "blank";
  return isHeld ? "unstarted" : "absent";
}
