import { PENDING_KINDS, type PendingItem } from "../attention/kinds/table.ts";
import { MAX_AGENT_TEXT } from "../protocol/agent-log.ts";
import { shorten } from "../protocol/text.ts";
import { describeAsker, type Target } from "../session/asker.ts";
import { refOf } from "../session/ref.ts";
import { titleFrom } from "./details.ts";
import { type HookedAgent, hookedIn } from "./hooked.ts";
import { agentIdOf, paneAgentId } from "./identity.ts";
import { type ScreenShows, type Screens, stateWithoutHooks } from "./screen.ts";
import { paneSeat, type Seats } from "./seats.ts";
import type { AgentView } from "./view.ts";

/** The limit for one machine, and separately for its sandboxes. Those that are silent longest, and do not wait, are left out. */
const MAX_AGENTS = 200;
/** A window has a waiting item whole, so its agent's text can be short. */
const ITEM_TEXT = 300;
const LAUNCH_WORDS: Partial<Record<ScreenShows, string>> = {
  setup: "The project's setup command runs.",
  "failed setup": "The project's setup command has failed.",
  unstarted: "It has not started, or it quit before it had read its prompt.",
};

export interface Sightings {
  hooked: HookedAgent[];
  /** The panes in which herdr, tmux or a launch has seen an agent's program. `chat` says that it has the chat view. */
  panes: { target: Target; program: string; chat: boolean }[];
  screens: Screens;
  seats: Seats;
  items: PendingItem[];
}

/** Returns each agent once, in the state that the most trusted sighting gives it. */
export function mergeSightings({ hooked: all, panes, screens, seats, items }: Sightings): AgentView[] {
  const hooked = liveliest(all);
  const views = hooked.map((agent) => hookedView(agent, screens));
  const unplaced = new Set(views.filter(({ pane, confined }) => !pane && !confined));
  const byPane = Map.groupBy(hooked, ({ record }) => record.at?.pane);
  const paneIds = new Map<string, string>();
  for (const { target, program, chat } of panes) {
    const known = hookedIn(target, byPane.get(target.pane.id) ?? []);
    if (known) {
      paneIds.set(known.id, paneAgentId(target, known.record.program));
      continue;
    }
    const view = paneView(target, program, screens);
    const twin = chat ? undefined : [...unplaced].find((other) => isTwin(view, other));
    if (twin) unplaced.delete(twin);
    else views.push(view);
  }
  const byAgent = Map.groupBy(items, ({ agentId }) => agentId);
  return views.map((view) => {
    const placed = { paneId: paneIds.get(view.id), seat: seats.get(view.id), ...view };
    return withItems(placed, byAgent.get(view.id) ?? []);
  });
}

export function hookedView({ id, record, changedAt }: HookedAgent, screens: Screens): AgentView {
  const { program, machine, cwd: folder, sender, state, since, text, seen, background, paused, at: pane } = record;
  const { confined, source, machine: machineName } = sender;
  const title = titleFrom(record.firstPrompt);
  const run = record.process && agentIdOf(JSON.stringify([machine, record.process.pid, record.process.start]));
  const view = { id, program, run, machine, machineName, folder, confined, source, title, pane, items: [], background };
  // No hook reports a picker, or a dialog before the first prompt.
  if (state !== "needs_you" && screens.hasDialogSince(id, changedAt))
    return { ...view, state: "needs_you", text: "", seen: false };
  const isCut = text.length >= MAX_AGENT_TEXT && text.endsWith("…");
  return { ...view, state, since, text, seen, paused, ...(isCut && { cut: true }) };
}

export function paneView(target: Target, program: string, screens: Screens): AgentView {
  const id = paneAgentId(target, program);
  const { machine } = target.session;
  const { cwd: folder = "", agent, status } = target.pane;
  const source = describeAsker({ ...target, machine, cwd: folder, agent: program, confined: false });
  const shows = screens.shows(id);
  const state = stateWithoutHooks(agent ? status : undefined, shows);
  const plain = { confined: false, text: (!agent && shows && LAUNCH_WORDS[shows]) || "", seen: false, items: [] };
  return {
    ...plain,
    ...(!agent && shows === "unstarted" && { unstarted: true }),
    id,
    paneId: id,
    seat: paneSeat(refOf(target), program),
    program,
    machine: machine.id,
    machineName: machine.name,
    folder,
    source,
    state,
    pane: refOf(target),
  };
}

/** During `ask` or `review`, hooks and herdr still say that the agent works. */
function withItems(view: AgentView, items: readonly PendingItem[]): AgentView {
  const [oldest] = items;
  if (!oldest) return view;
  const text = shorten(PENDING_KINDS[oldest.kind].describe(oldest.payload).body, ITEM_TEXT);
  const { cut: _, ...rest } = view;
  return {
    ...rest,
    state: "needs_you",
    since: Date.parse(oldest.time),
    text,
    seen: false,
    items: items.map(({ id }) => id),
  };
}

function liveliest(agents: readonly HookedAgent[]): HookedAgent[] {
  const live = agents.filter(({ record }) => record.state !== "ended");
  const shares = Map.groupBy(live, ({ record }) => `${record.sender.confined} ${record.machine}`).values();
  const waits = ({ record }: HookedAgent): number => Number(record.state === "needs_you");
  const byWorth = (a: HookedAgent, b: HookedAgent): number =>
    waits(b) - waits(a) || b.record.updated - a.record.updated;
  const left = new Set([...shares].flatMap((share) => share.sort(byWorth).slice(MAX_AGENTS)));
  return live.filter((agent) => !left.has(agent));
}

/** Whether a pane repeats an agent whose hooks named no pane. It does not if only the pane shows a dialog. */
function isTwin(sighted: AgentView, hooked: AgentView): boolean {
  const same = (["program", "machine", "folder"] as const).every((part) => sighted[part] === hooked[part]);
  return same && (hooked.state === "needs_you" || sighted.state !== "needs_you");
}
