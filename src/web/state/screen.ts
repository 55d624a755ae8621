import { computed, effect, signal, untracked } from "@preact/signals";
import type { PaneRef } from "../../session/ref.ts";
import type { WindowState } from "../../view/windows.ts";
import type { BrowserState } from "./browser-state.ts";
import { focusPane } from "./focus.ts";
import type { Selection } from "./selection.ts";
import type { StrayKeys } from "./stray-keys.ts";
import type { Toasts } from "./toasts.ts";
import { isPane, type PlacedPane, paneKey, type WorldState } from "./world.ts";

const FLASH_MS = 1200;
const ARRIVAL_MS = 5000;

export type Problem = WindowState["problems"][number];

/** Tracks which panes are on this window's screen, and their errors and unsaved edits. */
export class Screen {
  readonly flashing = signal<ReadonlySet<string>>(new Set());
  readonly problems = signal<ReadonlyMap<string, Problem>>(new Map());

  /** The panes of the selected tab, with the cards that lie beside them. */
  readonly inTab = computed((): PlacedPane[] => {
    const placedTab = this.selection.placedTab.value;
    return [...this.world.panes.value.values()].filter((placed) => placed.placedTab === placedTab);
  });

  /** The tab's panes that have a slot in the layout. A narrow window has room for only one. */
  readonly slotted = computed((): PlacedPane[] => {
    const panes = this.inTab.value;
    if (!this.browserState.narrow.value) return panes;
    return [panes.find(({ at }) => at.pane === this.selection.pane.value) ?? panes[0] ?? []].flat();
  });

  /** The floating panes, from back to front. */
  readonly floating = computed((): PlacedPane[] =>
    this.world.floats.value.flatMap(({ at }) => this.world.panes.value.get(paneKey(at)) ?? []),
  );

  readonly inView = computed((): PlacedPane[] => [...new Set([...this.slotted.value, ...this.floating.value])]);

  constructor(
    private readonly world: WorldState,
    private readonly selection: Selection,
    private readonly browserState: BrowserState,
    private readonly strayKeys: StrayKeys,
    private readonly toasts: Toasts,
  ) {}

  flash(at: PaneRef): void {
    const key = paneKey(at);
    this.flashing.value = new Set(this.flashing.value).add(key);
    setTimeout(() => {
      this.flashing.value = new Set([...this.flashing.value].filter((other) => other !== key));
    }, FLASH_MS);
  }

  /** Goes to a pane, or says that it has closed. */
  show(at: PaneRef): void {
    if (this.world.panes.value.has(paneKey(at))) this.bringIntoView(at);
    else if (isPane(at)) this.toasts.toast(`Pane ${at.pane} has closed, or its machine is not connected.`);
    else this.toasts.toast("That came from no pane that this window can show.");
  }

  /** Goes to the pane that a call opens, once the pane has reached this page, or says why the call failed. */
  showOpened(opening: Promise<PaneRef>): void {
    this.toasts.attempt(opening.then((at) => this.showOnArrival(at)));
  }

  /** Goes to a pane once it has reached this page, if it is still wanted then. */
  showOnArrival(at: PaneRef, isWanted = (): boolean => true): void {
    const stop = effect(() => {
      if (!this.world.panes.value.has(paneKey(at))) return;
      untracked(() => isWanted() && this.bringIntoView(at));
      queueMicrotask(() => stop());
    });
    setTimeout(stop, ARRIVAL_MS);
  }

  private bringIntoView(at: PaneRef): void {
    if (!this.floating.value.some(({ key }) => key === paneKey(at))) this.selection.goTo(at);
    this.flash(at);
    // This waits until the palette has closed, because closing gives the focus back to the box that had it.
    requestAnimationFrame(() => this.strayKeys.endTyping());
    const { iid, chat } = this.world.panes.value.get(paneKey(at))?.pane ?? {};
    // A terminal's frame lets typing in, but not an Enter that was meant for the palette and could answer a dialog.
    const takesKeys = iid !== undefined || chat?.view === "chat";
    // A phone's keyboard would cover what the person came to read.
    focusPane(paneKey(at), takesKeys && !this.browserState.phone.value);
  }

  focus(at: PaneRef): void {
    focusPane(paneKey(at), true);
  }

  /** Records or clears a card's unsaved edits or its error. */
  report(at: PaneRef, change: Partial<Omit<Problem, "at">>): void {
    const problems = new Map(this.problems.peek());
    const before = problems.get(paneKey(at));
    const { dirty = false, error } = { ...before, ...change };
    if (dirty === (before?.dirty ?? false) && error === before?.error) return;
    if (dirty || error) problems.set(paneKey(at), { at, dirty, error: error?.slice(0, 2000) });
    else problems.delete(paneKey(at));
    this.problems.value = problems;
  }

  hasUnsaved(): boolean {
    return [...this.problems.value.values()].some(({ dirty }) => dirty);
  }
}
