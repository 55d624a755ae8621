import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { SpaceView } from "../../server/api/space-view.ts";
import type { SessionRef } from "../../session/ref.ts";
import { useMachineName } from "../agent/facts.tsx";
import { useHome, useScreen, useSelection, useWorld } from "../state/parts.ts";
import { sessionKey, tabKey } from "../state/world.ts";
import { Icon } from "../ui/icon.tsx";
import { KindIcon } from "./kind-icon.tsx";
import { sessionTitle, tabTitle } from "./names.ts";
import { Status } from "./status.tsx";

const OPEN_KEY = "ovvi.terminals";

/** Lists the tabs of every herdr and tmux session, and the desks that hold cards. */
export function Terminals(): VNode | null {
  const world = useWorld();
  const inTab = useSelection().placedTab.value !== undefined;
  const [open, setOpen] = useState(
    () => JSON.parse(localStorage.getItem(OPEN_KEY) ?? "null") ?? world.agents.value.length === 0,
  );
  useLayoutEffect(() => void (inTab && setOpen(true)), [inTab]);
  const sessions = new Map(world.placedTabs.value.map(({ session }) => [sessionKey(session), session]));
  if (sessions.size === 0) return null;

  function toggle(): void {
    localStorage.setItem(OPEN_KEY, String(!open));
    setOpen(!open);
  }
  return (
    <section class="terminals" aria-label="Terminals">
      <h2>
        <button type="button" class="row" aria-expanded={open} onClick={toggle}>
          <span>Terminals</span>
          <Icon name="chevron" />
        </button>
      </h2>
      {open && [...sessions].map(([key, session]) => <SessionGroup key={key} session={session} />)}
    </section>
  );
}

function SessionGroup({ session }: { session: SessionRef }): VNode {
  const spaces = useWorld().spacesOf(session);
  const machine = useMachineName(session.machine);
  const panes = spaces.flatMap((space) => space.tabs.flatMap((tab) => tab.panes));
  return (
    <details open>
      <summary class="row session">
        <Icon name="chevron" />
        <span class="name">
          {sessionTitle(session.session)} <span class="source">{machine}</span>
        </span>
        <Status session={session} panes={panes} />
      </summary>
      {spaces.map((space) => (
        <SpaceTabs key={space.id} session={session} space={space} />
      ))}
    </details>
  );
}

function SpaceTabs({ session, space }: { session: SessionRef; space: SpaceView }): VNode {
  const selection = useSelection();
  const screen = useScreen();
  const home = useHome();
  const current = selection.placedTab.value?.key;
  const choose = (tab: string, byPointer: boolean): void => {
    selection.choose(session, tab);
    // Only a pointer moves the focus to the pane, because a person at the keyboard may be stepping through the list.
    const [first] = byPointer ? screen.slotted.value : [];
    if (first) screen.focus(first.at, false);
  };
  return (
    <>
      {space.label && <h3>{space.label}</h3>}
      <ul aria-label={space.label || "Tabs"}>
        {space.tabs.map((tab) => (
          <li key={tab.id}>
            <button
              type="button"
              class="row"
              data-tab={tab.id}
              aria-current={current === tabKey(session, tab.id) ? "page" : undefined}
              onClick={({ detail }) => choose(tab.id, detail > 0)}
            >
              <KindIcon kind={(tab.panes.find((pane) => pane.agent) ?? tab.panes[0])?.kind ?? "terminal"} />
              <span class="name">{tabTitle({ session, tab }, home)}</span>
              <Status session={session} panes={tab.panes} />
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
