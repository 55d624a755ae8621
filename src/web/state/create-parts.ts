import { effect, signal } from "@preact/signals";
import { Uploads } from "../upload/uploads.ts";
import { AgentScreen } from "./agent-screen.ts";
import { BrowserState } from "./browser-state.ts";
import { watchBuild } from "./build.ts";
import { CommentKeeper } from "./comment-keeper.ts";
import { DraftKeeper } from "./draft-keeper.ts";
import { keepFocus, keepFocusOverReloads } from "./focus.ts";
import { HomeState } from "./home.ts";
import { followItemLinks } from "./item-link.ts";
import { isRefusal, ListenerLink } from "./link.ts";
import { Outgoing } from "./outgoing.ts";
import type { Parts } from "./parts.ts";
import { Router } from "./router.ts";
import { Screen } from "./screen.ts";
import { reportSeen } from "./seen.ts";
import { Selection } from "./selection.ts";
import { StrayKeys } from "./stray-keys.ts";
import { Toasts } from "./toasts.ts";
import { reportWindowState } from "./window-state.ts";
import { WorldState } from "./world.ts";

/** Makes the parts of the window's state, and connects them to the listener and to each other. */
export function createParts(): Parts {
  const toasts = new Toasts();
  const strayKeys = new StrayKeys(toasts.toast);
  const router = new Router(() => strayKeys.holdBox());
  const link = new ListenerLink(() => router.writeAddress());
  const world = new WorldState();
  const browserState = new BrowserState();
  const selection = new Selection(world, router, browserState);
  const home = new HomeState(world, router, selection);
  const agentScreen = new AgentScreen(world, router, home, link, browserState);
  const screen = new Screen(world, selection, home, agentScreen, browserState, strayKeys, toasts);
  const drafts = new DraftKeeper(link, world.drafts, toasts.toast);
  const commentKeeper = new CommentKeeper(link);
  const uploads = new Uploads(link, toasts.toast);
  keepFocus();

  link.whileOpen(async (signal) => {
    for await (const update of link.stream("window.world", {}, signal)) world.apply(update);
  });
  link.whileOpen((signal) => reportWindowState({ link, browserState, selection, screen, agentScreen }, signal));

  link.revoked.subscribe((revoked) => revoked && drafts.forget());
  link.state.subscribe((state) => isRefusal(state) && world.forgetMessages());
  reportSeen({ link, browserState, home, screen, agentScreen });
  const wouldLoseWork = (): boolean =>
    !link.revoked.value &&
    (screen.hasUnsaved() || drafts.hasUnsent.value || commentKeeper.unstored().length > 0 || uploads.isSending());
  const outdated = watchBuild(world);
  keepFocusOverReloads(world.ready, outdated);
  // While the link is down, a reload would load the page of whatever program has the port.
  const mayReload = (): boolean => link.state.value === "open" && !wouldLoseWork() && !browserState.writing.value;
  effect(() => void (outdated.value && mayReload() && location.reload()));
  followItemLinks({ link, world, home, router, screen }, outdated);
  addEventListener("beforeunload", (event) => wouldLoseWork() && event.preventDefault());
  return {
    link,
    world,
    browserState,
    router,
    selection,
    screen,
    home,
    agentScreen,
    drafts,
    commentKeeper,
    outgoing: new Outgoing(link),
    uploads,
    toasts,
    newTask: signal({}),
  };
}
