import type { ComponentProps, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { DevicesOnDemand } from "../devices/on-demand.tsx";
import { OpenEdit } from "../edit/open-edit.tsx";
import { PluginsPage } from "../plugin-manager/plugins.tsx";
import { isRefusal } from "../state/link.ts";
import { useHome, useLink, useRouter, useScreen, useWorld } from "../state/parts.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { FullOnly } from "../ui/full-only.tsx";
import { isComposing, isShortcut } from "../ui/keys.ts";
import { UploadTray } from "../upload/tray.tsx";
import { Bar } from "./bar.tsx";
import { Corner } from "./corner.tsx";
import { InboxPanel } from "./inbox.tsx";
import { LINK_TROUBLES } from "./link-trouble.tsx";
import { Palette } from "./palette.tsx";
import { Sidebar } from "./sidebar.tsx";
import { Stage } from "./stage.tsx";
import "./app.css";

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
    return <StartScreen title={title}>{advice}</StartScreen>;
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
            <strong>{trouble.title}.</strong>
            {trouble.advice}
          </div>
        )}
        <Stage />
      </main>
      <FullOnly>
        {panel === "inbox" && <InboxPanel />}
        {panel === "plugins" && <PluginsPage />}
        {panel === "devices" && <DevicesOnDemand />}
      </FullOnly>
      {panel === "palette" && <Palette />}
      {edit && <OpenEdit key={edit} id={edit} />}
      <Corner />
      <UploadTray />
    </div>
  );
}

/** Fills the page while there is nothing else to show. */
function StartScreen(props: ComponentProps<typeof EmptyState>): VNode {
  return (
    <main class="start-screen">
      <h1>ovvi</h1>
      <EmptyState {...props} />
    </main>
  );
}

function useShortcuts(): void {
  const router = useRouter();
  const home = useHome();
  useEffect(() => {
    function press(event: KeyboardEvent): void {
      // In a terminal, Ctrl+K and Escape belong to the running program.
      const inTerminal = event.target instanceof Element && event.target.closest(".xterm") !== null;
      if (isComposing(event)) return;
      if (isShortcut(event, "k") && (event.metaKey || !inTerminal || event.shiftKey)) {
        router.togglePanel("palette");
      } else if (event.key === "F6") focusRegion(event.shiftKey ? -1 : 1);
      else if (event.key === "F8") {
        router.closePanel();
        home.next(event.shiftKey ? -1 : 1);
      } else if (event.key === "Escape" && router.panel.value && !inTerminal) router.closePanel();
      else return;
      event.preventDefault();
      event.stopPropagation();
    }
    addEventListener("keydown", press, true);
    return () => removeEventListener("keydown", press, true);
  }, [router, home]);
}

/** Moves the focus to another region. A terminal or an editor takes Tab, so this is the keyboard's way out of one. */
function focusRegion(step: number): void {
  const regions = [...document.querySelectorAll<HTMLElement>("[data-region]")].filter((region) =>
    region.checkVisibility({ visibilityProperty: true }),
  );
  const at = regions.findIndex((region) => region.contains(document.activeElement));
  regions.at((at === -1 ? Math.min(step, 0) : at + step) % regions.length)?.focus();
}

function useTitle(): void {
  const world = useWorld();
  const home = useHome();
  // A waiting agent has often sent a notification too, and must be counted only once.
  const senders = new Set(home.waiting.value.flatMap(({ key, source }) => [key, source]));
  const unread = world.inbox.value.filter(
    ({ read, agentId, source }) => !read && !senders.has(agentId ?? source ?? ""),
  );
  const waiting = home.waiting.value.length + unread.length;
  useEffect(() => {
    document.title = waiting > 0 ? `(${waiting}) ovvi` : "ovvi";
  }, [waiting]);
}
