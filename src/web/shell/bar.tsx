import type { ComponentProps, VNode } from "preact";
import { useState } from "preact/hooks";
import { AgentHeading } from "../agent/heading.tsx";
import {
  useAgentScreen,
  useBrowserState,
  useHome,
  useRouter,
  useScreen,
  useSelection,
  useWorld,
} from "../state/parts.ts";
import { FullOnly } from "../ui/full-only.tsx";
import { Icon, type IconName } from "../ui/icon.tsx";
import { InboxMarks, MENU, WindowMenu } from "./menu.tsx";
import { paneTitle, sessionTitle, tabTitle } from "./names.ts";
import { OtherListenersButton } from "./other-listeners.tsx";
import "./bar.css";

const TITLES: Record<string, string> = { agent: "Agent", new: "New task", ended: "Ended", conversation: "Ended" };

export function Bar(): VNode {
  const world = useWorld();
  const router = useRouter();
  const { narrow, phone } = useBrowserState();
  const row = useAgentScreen().row.value;
  const isHome = useSelection().home.value;
  const [renamed, setRenamed] = useState<string>();
  const [unread, panel] = [world.unread.value, router.panel.value];

  return (
    <>
      <header class="bar">
        {(narrow.value || phone.value || !world.isFull.value) && <WayBack />}
        {row ? (
          <AgentHeading
            row={row}
            renaming={renamed === row.key}
            setRenaming={(on) => setRenamed(on ? row.key : undefined)}
          />
        ) : (
          <Heading />
        )}
        <OtherListenersButton />
        <FullOnly>
          {narrow.value && isHome && (
            <BarButton icon="add" label="New" aria-label="New task" onClick={() => router.go({ name: "new" })} />
          )}
          {narrow.value ? (
            <BarButton icon="menu" label="Projects" onClick={() => router.togglePanel("sidebar")} />
          ) : (
            <>
              <button
                type="button"
                class="jump"
                data-keys={navigator.platform.startsWith("Mac") ? "⌘K" : "Ctrl K"}
                aria-label="Search"
                onClick={() => router.togglePanel("palette")}
              >
                <Icon name="search" />
                Search
              </button>
              <BarButton
                icon="bell"
                label="Inbox"
                aria-label={unread > 0 ? `Inbox, ${unread} unread` : "Inbox"}
                aria-expanded={panel === "inbox"}
                onClick={() => router.togglePanel("inbox")}
              >
                <InboxMarks />
              </BarButton>
            </>
          )}
          <BarButton
            icon="more"
            label="More"
            aria-label={narrow.value && unread > 0 ? `More, ${unread} unread` : "More"}
            popovertarget={MENU}
          >
            {narrow.value && <InboxMarks />}
          </BarButton>
          <WindowMenu rename={row && !row.gone ? () => setRenamed(row.key) : undefined} />
        </FullOnly>
      </header>
      <PaneChips />
    </>
  );
}

/** A finger gets no tooltip, so on a small screen the label shows under the icon. */
function BarButton({
  icon,
  label,
  children,
  ...rest
}: Omit<ComponentProps<"button">, "icon"> & { icon: IconName; label: string }): VNode {
  return (
    <button type="button" class="icon-button bar-button" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
      <span class="label">{label}</span> {children}
    </button>
  );
}

/** Leads to Home, with the number of things that wait there. From an agent's card it leads to the agent. */
function WayBack(): VNode | null {
  const home = useHome();
  const agentScreen = useAgentScreen();
  const [row, view] = [agentScreen.row.value, agentScreen.at.value?.view];
  const onCard = useBrowserState().phone.value && view !== "terminal" && !agentScreen.showsConversation.value;
  if (useSelection().home.value) return null;
  if (row && onCard) return <BarButton icon="back" label="Agent" onClick={() => agentScreen.choose(row, undefined)} />;
  const count = home.count.value;
  return (
    <BarButton
      icon="back"
      label="Home"
      aria-label={count > 0 ? `Home, ${count} waiting` : "Home"}
      onClick={() => home.show()}
    >
      {count > 0 && <span class="count waiting">{count}</span>}
    </BarButton>
  );
}

function Heading(): VNode {
  const world = useWorld();
  const home = useHome();
  const selection = useSelection();
  const title = TITLES[useRouter().at.value?.name ?? "tab"];
  const [placedTab, session] = [selection.placedTab.value, selection.session.value];
  if (selection.home.value || !session) return <h1 class="here">Home</h1>;
  if (title) return <h1 class="here">{title}</h1>;
  // A device that can only answer has no tabs to tell apart, and shows one review.
  const asker = world.isFull.value ? undefined : home.rowOf(placedTab?.tab.panes[0]?.agentIds?.[0]);
  if (asker) return <AgentHeading row={asker} />;
  const trail = [world.machine(session.machine)?.name, sessionTitle(session.session), placedTab?.space.label];
  return (
    <h1>
      {placedTab && <span class="here">{tabTitle(placedTab, home)}</span>}
      <span class={placedTab ? "trail" : "here"}>{trail.filter(Boolean).join(" › ")}</span>
    </h1>
  );
}

/** A narrow window shows one pane of a tab at a time. */
function PaneChips(): VNode | null {
  const screen = useScreen();
  const home = useHome();
  const selection = useSelection();
  if (!useBrowserState().narrow.value || screen.inTab.value.length < 2) return null;
  return (
    <nav class="chips" aria-label="Panes of this tab">
      {screen.inTab.value.map((placed) => (
        <button
          key={placed.key}
          type="button"
          aria-current={screen.slotted.value[0]?.key === placed.key}
          onClick={() => selection.goTo(placed.at)}
        >
          {paneTitle(placed, home)}
        </button>
      ))}
    </nav>
  );
}
