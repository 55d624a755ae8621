import { computed } from "@preact/signals";
import { onAbort } from "../../async/abort.ts";
import { Changes } from "../../async/changes.ts";
import type { NotificationEvent } from "../../server/api/contract.ts";
import type { WindowState } from "../../view/windows.ts";
import type { AgentScreen } from "./agent-screen.ts";
import type { BrowserState } from "./browser-state.ts";
import type { ListenerLink } from "./link.ts";
import type { Screen } from "./screen.ts";
import type { Selection } from "./selection.ts";

interface WindowStateParts {
  link: ListenerLink;
  browserState: BrowserState;
  selection: Selection;
  screen: Screen;
  agentScreen: AgentScreen;
}

function currentState({ browserState, selection, screen, agentScreen }: WindowStateParts): WindowState {
  const row = agentScreen.row.value;
  return {
    visible: browserState.visible.value,
    active: browserState.active.value,
    appearance: browserState.dark.value ? "dark" : "light",
    notifies: browserState.permission.value === "granted",
    session: row
      ? (agentScreen.own.value?.placedTab.session ?? { machine: row.machine, session: "desk" })
      : selection.session.value,
    agent: row?.key,
    tab: selection.placedTab.value?.tab.id,
    focused: screen.seen.value.find(({ key }) => key === browserState.focusedPane.value)?.at,
    panes: screen.seen.value.map(({ at }) => at),
    problems: [...screen.problems.value.values()],
  };
}

/** Tells the listener what this window sees, and acts on its events, for one connection. */
export async function reportWindowState(parts: WindowStateParts, signal: AbortSignal): Promise<void> {
  const changes = new Changes();
  // The state is compared as JSON, so that only a real difference counts as a change.
  const told = computed(() => JSON.stringify(currentState(parts)));
  onAbort(
    signal,
    told.subscribe(() => changes.announce()),
  );
  async function* states(): AsyncGenerator<WindowState> {
    for await (const _ of changes.follow(signal)) yield currentState(parts);
  }
  for await (const event of parts.link.stream("window.connect", currentState(parts), signal, states())) {
    if (event.type === "flash") parts.screen.flash(event.at);
    else if (event.type === "show") parts.screen.show(event.at, event.agentId);
    else post(parts, event);
  }
}

function post(
  { link, screen }: WindowStateParts,
  { id, title, body, source, at, agentId, until }: NotificationEvent,
): void {
  if (Date.now() > until) return;
  try {
    const notification = new Notification(title, { body: body ? `${body}\n${source}` : source });
    notification.onshow = () => void link.call("window.posted", { id }).catch(() => {});
    notification.onclick = () => {
      focus();
      if (at) screen.show(at, agentId);
    };
  } catch {
    // Some browsers allow notifications but cannot post them from a page. The desktop then posts this one.
  }
}
