import type { ComponentProps, VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { AgentScreenFoot } from "../agent/screen.tsx";
import { AgentTabs } from "../agent/tabs.tsx";
import { OpenEdit } from "../edit/open-edit.tsx";
import { AgentSetup } from "../setup/on-demand.ts";
import { isRefusal } from "../state/link.ts";
import { useAgentScreen, useHome, useLink, useRouter, useScreen, useWorld } from "../state/parts.ts";
import { rowIdentity } from "../state/rows.ts";
import { Drawer } from "../ui/drawer.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { FullOnly } from "../ui/full-only.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { UploadTray } from "../upload/tray.tsx";
import { Bar } from "./bar.tsx";
import { Corner } from "./corner.tsx";
import { InboxPanel } from "./inbox.tsx";
import { LINK_TROUBLES } from "./link-trouble.tsx";
import { BarNotices } from "./notices.tsx";
import { Palette } from "./palette.tsx";
import { useShortcuts } from "./shortcuts.ts";
import { Sidebar } from "./sidebar.tsx";
import { Stage } from "./stage.tsx";
import { Toast } from "./toast.tsx";
import "./app.css";

const BRIEF_MS = 300;

const DevicesPage = onDemand<object>(async () => (await import("../devices/devices.tsx")).DevicesPage);
const PluginsPage = onDemand<object>(async () => (await import("../plugin-manager/plugins.tsx")).PluginsPage);
const ArchivePanel = onDemand<object>(async () => (await import("../tasks/archive.tsx")).ArchivePanel);
const RepliesPanel = onDemand<object>(async () => (await import("../tasks/replies-panel.tsx")).RepliesPanel);

export function App(): VNode {
  const link = useLink();
  const world = useWorld();
  const screen = useScreen();
  const router = useRouter();
  useShortcuts();
  useTitle();
  const [state, panel, edit] = [link.state.value, router.panel.value, router.edit.value];

  const trouble = state !== "open" ? LINK_TROUBLES[state] : link.stalled.value ? LINK_TROUBLES.stalled : undefined;
  if (!world.ready.value || link.revoked.value || (isRefusal(state) && !screen.hasUnsaved())) {
    const { title, advice } = trouble ?? LINK_TROUBLES.starting;
    return (
      <StartScreen title={title} isBrief={!trouble || state === "starting"}>
        {advice}
      </StartScreen>
    );
  }
  return (
    <div class="app" data-panel={panel}>
      <FullOnly>
        <Sidebar />
      </FullOnly>
      <main>
        <Bar />
        {trouble && (
          <div class="outage" role="alert">
            <strong>{trouble.title}.</strong> {trouble.advice}
          </div>
        )}
        <Screen />
      </main>
      <FullOnly>
        {panel === "inbox" && <InboxPanel />}
        {panel === "plugins" && <PluginsPage />}
        {panel === "devices" && <DevicesPage />}
        {panel === "archive" && <ArchivePanel />}
        {panel === "replies" && <RepliesPanel />}
        {panel === "setup" && (
          <Drawer title="Set up agents" closeLabel="Close the setup">
            <div class="setup-panel">
              <AgentSetup />
            </div>
          </Drawer>
        )}
      </FullOnly>
      {panel === "palette" && <Palette />}
      {edit && <OpenEdit key={edit} id={edit} />}
      <Corner />
      <BarNotices />
      <Toast />
      <UploadTray />
    </div>
  );
}

/** An agent's screen is the stage between its tabs and its box. The stage stays mounted, so that cards keep their state. */
function Screen(): VNode {
  const { row: shown, placed, at } = useAgentScreen();
  const row = shown.value;
  const onCard = at.value?.view === "changes" || placed.value?.pane.iid !== undefined;
  return (
    <div class="screen" data-agent={row?.key} data-on-card={onCard || undefined}>
      {row && <AgentTabs row={row} />}
      <Stage />
      {row && <AgentScreenFoot key={rowIdentity(row)} row={row} />}
    </div>
  );
}

/** Fills the page while there is nothing else to show. A brief wait shows nothing, which would only flash and slow it. */
function StartScreen({ isBrief, ...props }: ComponentProps<typeof EmptyState> & { isBrief: boolean }): VNode | null {
  const [isLong, setLong] = useState(false);
  useLayoutEffect(() => {
    const timer = setTimeout(() => setLong(true), BRIEF_MS);
    return () => clearTimeout(timer);
  }, []);
  if (isBrief && !isLong) return null;
  return (
    <main class="start-screen">
      <h1>ovvi</h1>
      <EmptyState {...props} />
    </main>
  );
}

function useTitle(): void {
  const world = useWorld();
  const home = useHome();
  // A waiting agent has often sent a notification too, and must be counted only once.
  const senders = new Set(home.waiting.value.flatMap(({ key, source }) => [key, source]));
  const unread = world.inbox.value.filter(
    ({ read, agentId, source }) => !read && !senders.has(agentId ?? source ?? ""),
  );
  const waiting = home.count.value + unread.length;
  useEffect(() => {
    document.title = waiting > 0 ? `(${waiting}) ovvi` : "ovvi";
  }, [waiting]);
}
