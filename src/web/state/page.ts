import { effect, type Signal, signal } from "@preact/signals";
import { type Context, createContext } from "preact";
import { useContext } from "preact/hooks";
import { messageOf } from "../../rpc/wording.ts";
import { BrowserState } from "./browser-state.ts";
import { DraftKeeper } from "./draft-keeper.ts";
import { keepFocus } from "./focus.ts";
import { ListenerLink } from "./link.ts";
import { Screen } from "./screen.ts";
import { Selection } from "./selection.ts";
import { reportWindowState } from "./window-state.ts";
import { WorldState } from "./world.ts";

const TOAST_MS = 5000;

export type Panel = "inbox" | "palette" | "plugins" | "sidebar";

/** All the state of one window. */
export interface Page {
  link: ListenerLink;
  world: WorldState;
  browserState: BrowserState;
  selection: Selection;
  screen: Screen;
  drafts: DraftKeeper;
  /** The one that is open over the panes. */
  panel: Signal<Panel | undefined>;
  toasted: Signal<string>;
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
  const screen = new Screen(world, selection, browserState);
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
  const drafts = new DraftKeeper(link, toast);
  keepFocus(link);
  const page: Page = {
    link,
    world,
    browserState,
    selection,
    screen,
    drafts,
    panel: signal(undefined),
    toasted,
    toast,
    attempt,
  };

  link.whileOpen(async (signal) => {
    for await (const update of link.stream("window.world", {}, signal)) world.apply(update);
  });
  link.whileOpen((signal) => reportWindowState(page, signal));

  let loadedBuild: string | undefined;
  effect(() => {
    loadedBuild ??= world.build.value;
    if (world.build.value !== loadedBuild && !screen.hasUnsaved() && !drafts.hasUnsent.value) location.reload();
  });
  addEventListener(
    "beforeunload",
    (event) => (screen.hasUnsaved() || drafts.hasUnsent.value) && event.preventDefault(),
  );
  return page;
}
