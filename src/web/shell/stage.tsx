import type { CSSProperties, VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Rect } from "../../session/layout.ts";
import type { SessionRef } from "../../session/ref.ts";
import { AgentBody } from "../agent/screen.tsx";
import { HomeView } from "../home/home.tsx";
import {
  useAgentScreen,
  useBrowserState,
  useHome,
  useLink,
  useRouter,
  useScreen,
  useSelection,
  useToasts,
  useWorld,
} from "../state/parts.ts";
import type { PlacedPane } from "../state/world.ts";
import { Button } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { FullOnly } from "../ui/full-only.tsx";
import { useFloatPlaces } from "./float.ts";
import { useHeldFocus } from "./held-focus.ts";
import { paneTitle } from "./names.ts";
import { NoTab } from "./outage.tsx";
import { PaneFrame } from "./pane.tsx";
import { TaskScreens } from "./task-screens.tsx";
import "./stage.css";

/** How many hidden cards stay loaded, so that the person finds them as they left them. */
const KEPT_CARDS = 8;
const WHOLE: Rect = { x: 0, y: 0, width: 1, height: 1 };

/** Draws the selected tab's panes and the floats as one list, so that a pane that floats or moves keeps its state. */
export function Stage(): VNode {
  const selection = useSelection();
  const screen = useScreen();
  const browserState = useBrowserState();
  const link = useLink();
  const home = useHome();
  const { attempt } = useToasts();
  const session = selection.session.value;
  const [slotted, floating] = [screen.slotted.value, screen.floating.value];
  const floatPlaces = useFloatPlaces(floating.map(({ key }) => key));
  const stranded = useStrandedPane(slotted);
  const atAgent = useAgentScreen().at.value !== undefined;
  const atTab = useRouter().at.value?.name === "tab";
  const slotOf = ({ pane }: PlacedPane): CSSProperties =>
    slotStyle(atAgent || browserState.narrow.value ? WHOLE : pane.rect);

  return (
    <div class="stage" data-offline={link.state.value !== "open" || undefined}>
      {selection.home.value && <HomeView />}
      {atAgent && <AgentBody />}
      <FullOnly>
        <TaskScreens />
      </FullOnly>
      {!selection.home.value && atTab && !selection.placedTab.value && session && <NoTab session={session} />}
      {slotted
        .filter((placed) => floating.includes(placed))
        .map((placed) => (
          <div key={placed.key} class="vacancy" style={slotOf(placed)}>
            <EmptyState title={`${paneTitle(placed, home)} is floating`}>
              <Button onClick={() => attempt(link.call("floats.drop", { at: placed.at }))}>Put it back</Button>
            </EmptyState>
          </div>
        ))}
      <div class="panes">
        {useLoaded().map((placed) => {
          const stays = placed.key === stranded?.key ? slotOf(stranded) : undefined;
          const slot = slotted.includes(placed) ? slotOf(placed) : stays;
          return <PaneFrame key={placed.key} placed={placed} slot={slot} float={floatPlaces.get(placed.key)} />;
        })}
      </div>
    </div>
  );
}

function slotStyle({ x, y, width, height }: Rect): CSSProperties {
  return { left: `${x * 100}%`, top: `${y * 100}%`, width: `${width * 100}%`, height: `${height * 100}%` };
}

/**
 * Returns the card or chat that the person is typing in, if it must stay in place because its session or the selected
 * session is unreachable. The listener keeps what they type there, so typing needs no link to the machine.
 */
function useStrandedPane(slotted: readonly PlacedPane[]): PlacedPane | undefined {
  const world = useWorld();
  const selection = useSelection();
  const last = useRef<readonly PlacedPane[]>([]);
  const box = document.activeElement?.closest(":is(textarea, [contenteditable=true]):not(.xterm *)");
  const key = box?.closest<HTMLElement>(".pane")?.dataset.paneKey;
  const lost = slotted.some((placed) => placed.key === key)
    ? undefined
    : last.current.find((placed) => placed.key === key);
  const isAway = ({ machine, session }: SessionRef): boolean => !world.machine(machine)?.sessions.includes(session);
  const selected = selection.session.value;
  const stranded = lost && !selection.home.value && [lost.at, selected ?? lost.at].some(isAway) ? lost : undefined;
  last.current = stranded ? [stranded] : slotted;
  return stranded;
}

/** Returns the panes to keep mounted, in a stable order, because a frame reloads when it is moved in the DOM. */
function useLoaded(): PlacedPane[] {
  const world = useWorld();
  const screen = useScreen();
  const loaded = useRef(new Map<string, { placed: PlacedPane; seen: number }>()).current;
  const focused = useHeldFocus();
  const inView = screen.inView.value;
  for (const placed of inView) loaded.set(placed.key, { placed, seen: performance.now() });

  const away = [...loaded.values()].filter(({ placed }) => !inView.includes(placed)).sort((a, b) => b.seen - a.seen);
  let kept = 0;
  for (const entry of away) {
    const { key } = entry.placed;
    const current = world.panes.value.get(key);
    entry.placed = current ?? entry.placed;
    const isCard = current?.pane.iid !== undefined || current?.pane.chat?.view === "chat";
    const { machine, session } = entry.placed.at;
    const awaitsLink = !world.machine(machine)?.sessions.includes(session);
    const dirty = screen.problems.value.get(key)?.dirty;
    // A pane with unsaved edits stays even if its link drops. Once the pane has closed, only its draft keeps the edits.
    const stays = (dirty && (current || awaitsLink)) || (isCard && ++kept <= KEPT_CARDS);
    if (!stays && !(awaitsLink && key === focused)) loaded.delete(key);
  }
  return [...loaded.values()].map(({ placed }) => placed);
}
