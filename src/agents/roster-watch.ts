import { pause } from "../async/abort.ts";
import type { Machine } from "../machine/machine.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { AgentRecord } from "../store/agents.ts";
import type { Windows } from "../view/windows.ts";
import { nextState } from "./next-state.ts";
import type { Roster } from "./roster.ts";
import { adapterNamed } from "./table.ts";

const TICK_MS = 500;
/** Ticks between polls, with a window open and without. With a window, `needs_you` is polled on every tick. */
const [TICKS_WITH_WINDOW, TICKS_WITHOUT] = [4, 20];
/** A poll can lag behind a hook, so an agent is not polled this soon after an event. */
const SETTLE_MS = 800;
/** An agent whose process is not known is removed after this long without an event. */
const SILENCE_MS = 24 * 3_600_000;

interface WatchContext {
  roster: Roster;
  windows: Windows;
  sessionIndex: SessionIndex;
}

/** Polls one machine's agents for what no hook reports: a kill, or an answer or a stop in the terminal. */
export async function watchAgents(machine: Machine, context: WatchContext, signal: AbortSignal): Promise<void> {
  const { roster, windows } = context;
  const own = (): AgentRecord[] => roster.all().filter((agent) => agent.machine === machine.id);
  for (let tick = 0; !signal.aborted; tick++) {
    while (own().length === 0 && !signal.aborted) await roster.changes.next(signal);
    const watched = windows.count > 0;
    const due = tick % (watched ? TICKS_WITH_WINDOW : TICKS_WITHOUT) === 0;
    if (due) await removeGone(machine, own(), context);
    const looked = own().filter(({ state }) =>
      state === "needs_you" ? watched || due : state === "working" && watched && due,
    );
    await Promise.allSettled(looked.map((agent) => pollAgent(machine, agent, roster)));
    await pause(TICK_MS, signal);
  }
}

async function removeGone(
  machine: Machine,
  agents: AgentRecord[],
  { roster, sessionIndex }: WatchContext,
): Promise<void> {
  const pids = agents.flatMap(({ process }) => process?.pid ?? []);
  // The call fails while the machine's link is down, and then nothing is known of the processes.
  const starts = await machine.process.starts({ pids }).catch(() => undefined);
  for (const agent of agents.filter((agent) => roster.get(agent.key) === agent)) {
    const { key, process, at, updated } = agent;
    const start = process && starts ? starts[pids.indexOf(process.pid)] : undefined;
    if (start === undefined) {
      if (Date.now() - updated > SILENCE_MS || (at && sessionIndex.hasClosed(at))) roster.remove(key);
    } else if (start === null || start !== (process?.start ?? start)) roster.remove(key);
    else if (process && process.start === undefined) roster.put({ ...agent, process: { ...process, start } });
  }
}

async function pollAgent(machine: Machine, agent: AgentRecord, roster: Roster): Promise<void> {
  if (Date.now() - agent.updated < SETTLE_MS) return;
  const hooks = await adapterNamed(agent.program)?.hook?.();
  const state = await hooks?.poll?.(machine, agent);
  if (!state || state === agent.state || roster.get(agent.key) !== agent) return;
  roster.put({ ...agent, ...nextState(undefined, { state, text: "" }, Date.now()) });
}
