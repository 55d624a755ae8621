import type { VNode } from "preact";
import type { MachineView, SpaceView } from "../../server/api/world.ts";
import type { SessionRef } from "../../session/ref.ts";
import { focusPane } from "../state/focus.ts";
import { useHome, useRouter, useScreen, useSelection, useWorld } from "../state/parts.ts";
import { sessionKey, tabKey } from "../state/world.ts";
import { Icon } from "../ui/icon.tsx";
import { KindIcon } from "./kind-icon.tsx";
import { sessionTitle, tabTitle } from "./names.ts";
import { LINK_WORDS, Retry } from "./outage.tsx";
import { PortList } from "./ports.tsx";
import { Status } from "./status.tsx";
import "./sidebar.css";

export function Sidebar(): VNode {
  const world = useWorld();
  const home = useHome();
  const selection = useSelection();
  const router = useRouter();
  const waiting = home.waiting.value.length;
  return (
    <>
      {router.panel.value === "sidebar" && (
        <button type="button" class="scrim" aria-label="Close the sidebar" onClick={() => router.closePanel()} />
      )}
      <nav class="sidebar" aria-label="Machines and sessions" data-region tabIndex={-1} onKeyDown={moveByArrow}>
        <button
          type="button"
          class="row"
          aria-label={waiting > 0 ? `Home, ${waiting} waiting` : "Home"}
          aria-current={selection.home.value ? "page" : undefined}
          onClick={() => home.show()}
        >
          <Icon name="home" />
          <span class="name">Home</span>
          {waiting > 0 && <span class="count">{waiting}</span>}
        </button>
        {world.machines.value.map((machine) => (
          <MachineSection key={machine.id} machine={machine} />
        ))}
      </nav>
    </>
  );
}

function moveByArrow(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  const rows = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>("a, button, summary")].filter(
    (row) => row.checkVisibility(),
  );
  rows[rows.indexOf(event.target as HTMLElement) + step]?.focus();
  event.preventDefault();
}

function MachineSection({ machine }: { machine: MachineView }): VNode {
  const { id, name, remote, state, reason, sessions } = machine;
  return (
    <section class="machine" aria-label={name}>
      <h2>
        <Icon name={remote ? "server" : "laptop"} />
        <span class="name">{name}</span>
        {remote && <span class={`link ${state}`}>{LINK_WORDS[state]}</span>}
      </h2>
      {state !== "connected" && reason && (
        <div class="reason">
          <p title={reason}>{reason}</p>
          <Retry machine={machine} />
        </div>
      )}
      {sessions.map((session) => (
        <SessionGroup key={session} session={{ machine: id, session }} />
      ))}
      <PortList machine={id} />
    </section>
  );
}

function SessionGroup({ session }: { session: SessionRef }): VNode {
  const world = useWorld();
  const selection = useSelection();
  const spaces = world.spacesOf(session);
  const title = sessionTitle(session.session);
  const panes = spaces.flatMap((space) => space.tabs.flatMap((tab) => tab.panes));
  if (panes.length === 0) {
    const current =
      !selection.home.value && selection.session.value && sessionKey(selection.session.value) === sessionKey(session);
    return (
      <button
        type="button"
        class="row session"
        aria-current={current ? "page" : undefined}
        onClick={() => selection.choose(session)}
      >
        <Icon name={session.session === "desk" ? "desk" : "terminal"} />
        <span class="name">{title}</span>
      </button>
    );
  }
  return (
    <details open>
      <summary class="row session">
        <Icon name="chevron" />
        <span class="name">{title}</span>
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
  const current = selection.placedTab.value?.key;
  const choose = (tab: string, byPointer: boolean): void => {
    selection.choose(session, tab);
    // Only a pointer moves the focus to the pane, because a person at the keyboard may be stepping through the list.
    const [first] = byPointer ? screen.slotted.value : [];
    if (first) focusPane(first.key, false);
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
              <span class="name">{tabTitle(tab)}</span>
              <Status session={session} panes={tab.panes} />
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
