import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useAgentScreen, useBrowserState, useLink, useRouter, useScreen, useWorld } from "../state/parts.ts";
import type { Panel } from "../state/route.ts";
import { Icon, type IconName } from "../ui/icon.tsx";
import { stepByArrow } from "../ui/keys.ts";
import { useUnsent } from "./unsent.tsx";
import "./menu.css";

export const MENU = "window-menu";

/** Holds what the person needs now and then. In a narrow window it also holds what the bar has no room for. */
export function WindowMenu({ rename }: { rename?(): void }): VNode {
  const router = useRouter();
  const link = useLink();
  const screen = useScreen();
  const row = useAgentScreen().row.value;
  const { narrow } = useBrowserState();
  const unread = useWorld().unread.value;
  const menu = useRef<HTMLElement>(null);
  // An effect that waited for the next frame would close a menu that has been opened since.
  useLayoutEffect(() => menu.current?.hidePopover(), [router.at.value, router.panel.value]);
  function entry(icon: IconName, label: string, act: Panel | (() => void), count = 0): VNode {
    function choose(): void {
      menu.current?.hidePopover();
      if (typeof act === "function") act();
      else if (router.panel.value !== act) router.togglePanel(act);
    }
    return (
      <button
        type="button"
        class="row"
        aria-label={count > 0 ? `${label}, ${count} unread` : undefined}
        onClick={choose}
      >
        <Icon name={icon} />
        <span class="name">{label}</span> {count > 0 && <span class="count">{count}</span>}
      </button>
    );
  }
  return (
    <nav
      aria-label="Menu"
      id={MENU}
      class="window-menu"
      popover="auto"
      ref={menu}
      onKeyDown={stepByArrow("button", "ArrowUp", "ArrowDown")}
      onToggle={({ newState }) => newState === "open" && menu.current?.querySelector("button")?.focus()}
    >
      {rename && entry("edit", "Rename this agent", rename)}
      {row &&
        !row.gone &&
        entry("terminal", "Open a shell", () => screen.showOpened(link.call("tasks.shell", { agent: row.key })))}
      {row && entry("archive", "Archive this agent", "archive")}
      {narrow.value && entry("search", "Search", "palette")}
      {narrow.value && entry("bell", "Inbox", "inbox", unread)}
      {entry("comment", "Quick replies", "replies")}
      {entry("setUp", "Set up agents", "setup")}
      {entry("phone", "Devices", "devices")}
      {entry("plugin", "Plugins", "plugins")}
    </nav>
  );
}

/** Marks the button that leads to the inbox with what is there. */
export function InboxMarks(): VNode {
  const unread = useWorld().unread.value;
  return (
    <>
      {useUnsent().length > 0 && <span class="unsent-mark" title="Something that you typed is kept in the inbox" />}
      {unread > 0 && <span class="count">{unread > 99 ? "99+" : unread}</span>}
    </>
  );
}
