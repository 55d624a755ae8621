import type { VNode } from "preact";
import { useBrowserState, useHome, useRouter, useScreen, useSelection, useWorld } from "../state/parts.ts";
import type { Panel } from "../state/route.ts";
import { IconButton } from "../ui/button.tsx";
import { FullOnly } from "../ui/full-only.tsx";
import { Icon } from "../ui/icon.tsx";
import { sessionTitle, tabTitle } from "./names.ts";
import { OtherListenersButton } from "./other-listeners.tsx";
import { useUnsent } from "./unsent.tsx";
import "./bar.css";

export function Bar(): VNode {
  const world = useWorld();
  const selection = useSelection();
  const screen = useScreen();
  const browserState = useBrowserState();
  const home = useHome();
  const router = useRouter();
  const placedTab = selection.placedTab.value;
  const session = selection.session.value;
  const unread = world.unread.value;
  const unsent = useUnsent().length;
  const panel = router.panel.value;
  const toggle = (which: Panel) => (): void => router.togglePanel(which);
  const trail = [
    session && world.machine(session.machine)?.name,
    session && sessionTitle(session.session),
    placedTab?.space.label,
  ];
  const siblings = browserState.narrow.value && screen.inTab.value.length > 1 ? screen.inTab.value : [];

  return (
    <>
      <header class="bar">
        {world.isFull.value && browserState.narrow.value && (
          <IconButton icon="menu" label="Sessions" onClick={toggle("sidebar")} />
        )}
        {(!world.isFull.value || browserState.phone.value) && !selection.home.value && (
          <IconButton icon="back" label="Home" onClick={() => home.show()} />
        )}
        <h1>
          {placedTab && <span class="here">{tabTitle(placedTab.tab)}</span>}
          <span class={placedTab ? "trail" : "here"}>
            {selection.home.value ? "Home" : trail.filter(Boolean).join(" › ")}
          </span>
        </h1>
        <OtherListenersButton />
        <FullOnly>
          <button
            type="button"
            class="jump"
            aria-label="Jump to a pane"
            data-keys={navigator.platform.startsWith("Mac") ? "⌘K" : "Ctrl K"}
            onClick={toggle("palette")}
          >
            <Icon name="search" />
            <span>Jump to a pane</span>
          </button>
          <IconButton icon="phone" label="Devices" aria-expanded={panel === "devices"} onClick={toggle("devices")} />
          <IconButton icon="plugin" label="Plugins" aria-expanded={panel === "plugins"} onClick={toggle("plugins")} />
          <IconButton
            icon="bell"
            label={unread > 0 ? `Inbox, ${unread} unread` : "Inbox"}
            aria-expanded={panel === "inbox"}
            title="Inbox"
            onClick={toggle("inbox")}
          >
            {unsent > 0 && <span class="unsent-mark" title="Something that you typed is kept here" />}
            {unread > 0 && <span class="count">{unread > 99 ? "99+" : unread}</span>}
          </IconButton>
        </FullOnly>
      </header>
      {siblings.length > 0 && (
        <nav class="chips" aria-label="Panes of this tab">
          {siblings.map(({ key, at, pane }) => (
            <button
              key={key}
              type="button"
              aria-current={screen.slotted.value[0]?.key === key}
              onClick={() => selection.goTo(at)}
            >
              {pane.title}
            </button>
          ))}
        </nav>
      )}
    </>
  );
}
