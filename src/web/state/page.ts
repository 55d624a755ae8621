import { effect, type Signal, signal, untracked } from "@preact/signals";
import { type Context, createContext } from "preact";
import { useContext } from "preact/hooks";
import { messageOf } from "../../protocol/errors.ts";
import type { PaneRef } from "../../session/ref.ts";
import { Uploads } from "../upload/uploads.ts";
import { BrowserState } from "./browser-state.ts";
import { watchBuild } from "./build.ts";
import { DraftKeeper } from "./draft-keeper.ts";
import { createEditing } from "./editing.ts";
import { keepFocus } from "./focus.ts";
import { HomeState } from "./home.ts";
import { followItemLinks } from "./item-link.ts";
import { isRefusal, ListenerLink } from "./link.ts";
import { Screen } from "./screen.ts";
import { Selection } from "./selection.ts";
import { StrayKeys } from "./stray-keys.ts";
import { reportWindowState } from "./window-state.ts";
import { isPane, paneKey, WorldState } from "./world.ts";

const TOAST_MS = 5000;

export type Panel = "devices" | "inbox" | "palette" | "plugins" | "sidebar";

/** All the state of one window. */
export interface Page {
  link: ListenerLink;
  world: WorldState;
  browserState: BrowserState;
  selection: Selection;
  screen: Screen;
  home: HomeState;
  drafts: DraftKeeper;
  uploads: Uploads;
  /** The one that is open over the panes. */
  panel: Signal<Panel | undefined>;
  editing: Signal<string | undefined>;
  toasted: Signal<string>;
  /** Set once the first terminal has had its chance to show a still. Later ones begin with xterm.js. */
  wantsXterm: Signal<boolean>;
  /** Goes to a pane, or says that it has closed. One that is `new` may not have reached this page yet. */
  show(at: PaneRef, isNew?: boolean): void;
  /** Goes to the card of an open review, which is made anew if it has closed. */
  showReview(id: string): void;
  /** Says something for a few seconds. */
  toast(text: string): void;
  /** For what the person asked for with a click: a failure is shown to them. */
  attempt(action: Promise<unknown>): void;
}

export const PageContext: Context<Page | undefined> = createContext<Page | undefined>(undefined);

export function usePage(): Page {
  return useContext(PageContext) as Page;
}

export function createPage(): Page {
  const link = new ListenerLink();
  const world = new WorldState();
  const browserState = new BrowserState();
  const selection = new Selection(world);
  if (browserState.phone.value) selection.stayHome();
  const screen = new Screen(world, selection, browserState, new StrayKeys(toast));
  const home = new HomeState(world, selection, screen);
  const toasted = signal("");
  let toastTimer: ReturnType<typeof setTimeout> | undefined;
  function toast(text: string): void {
    toasted.value = text;
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => {
      toasted.value = "";
    }, TOAST_MS);
  }
  const attempt: Page["attempt"] = (action) => void action.catch((error: unknown) => toast(messageOf(error)));
  function show(at: PaneRef, isNew = false): void {
    const showIfThere = (): boolean => {
      if (world.panes.value.has(paneKey(at))) untracked(() => screen.show(at));
      return world.panes.value.has(paneKey(at));
    };
    if (showIfThere()) return;
    if (isNew) {
      const stop = effect(() => void (showIfThere() && queueMicrotask(() => stop())));
      setTimeout(stop, TOAST_MS);
    } else
      toast(
        isPane(at)
          ? `Pane ${at.pane} has closed, or its machine is not connected.`
          : "That came from no pane that this window can show.",
      );
  }
  const drafts = new DraftKeeper(link, world.drafts, toast);
  const uploads = new Uploads(link, toast);
  keepFocus();
  const page: Page = {
    link,
    world,
    browserState,
    selection,
    screen,
    home,
    drafts,
    uploads,
    panel: signal(undefined),
    editing: createEditing(),
    toasted,
    wantsXterm: signal(false),
    show,
    showReview: (id) => attempt(link.call("review.show", { id }).then((at) => show(at, true))),
    toast,
    attempt,
  };

  link.whileOpen(async (signal) => {
    for await (const update of link.stream("window.world", {}, signal)) world.apply(update);
  });
  link.whileOpen((signal) => reportWindowState(page, signal));

  link.revoked.subscribe((revoked) => revoked && drafts.forget());
  link.state.subscribe((state) => isRefusal(state) && world.forgetMessages());
  effect(() => {
    if (!browserState.visible.value || !browserState.active.value) return;
    for (const { key } of home.newlySeen.value) link.call("agents.seen", { key }).catch(() => {});
  });
  const wouldLoseWork = (): boolean =>
    !link.revoked.value && (screen.hasUnsaved() || drafts.hasUnsent.value || uploads.isSending());
  const outdated = watchBuild(world);
  // While the link is down, a reload would load the page of whatever program has the port.
  const mayReload = (): boolean => link.state.value === "open" && !wouldLoseWork() && !browserState.writing.value;
  effect(() => void (outdated.value && mayReload() && location.reload()));
  followItemLinks(page, outdated);
  addEventListener("beforeunload", (event) => wouldLoseWork() && event.preventDefault());
  return page;
}
