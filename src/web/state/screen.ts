import { computed, effect, signal, untracked } from "@preact/signals";
import type { PaneRef } from "../../session/ref.ts";
import type { WindowState } from "../../view/windows.ts";
import type { AgentScreen } from "./agent-screen.ts";
import type { BrowserState } from "./browser-state.ts";
import { focusPane } from "./focus.ts";
import type { HomeState } from "./home.ts";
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

  /** The panes that have a slot in the layout. An agent's screen and a narrow window have room for only one. */
  readonly slotted = computed((): PlacedPane[] => {
    const ofAgent = this.agentScreen.placed.value;
    if (ofAgent) return [ofAgent];
    const panes = this.inTab.value;
    if (!this.browserState.narrow.value) return panes;
    return [panes.find(({ at }) => at.pane === this.selection.pane.value) ?? panes[0] ?? []].flat();
  });

  /** The floating panes, from back to front. */
  readonly floating = computed((): PlacedPane[] =>
    this.world.floats.value.flatMap(({ at }) => this.world.panes.value.get(paneKey(at)) ?? []),
  );

  readonly inView = computed((): PlacedPane[] => [...new Set([...this.slotted.value, ...this.floating.value])]);

  /** The keys of the floats that show only their header. */
  readonly folded = signal<ReadonlySet<string>>(new Set());

  /** The panes that the person can see. An agent's conversation stands for its pane. */
  readonly seen = computed((): PlacedPane[] => {
    const spoken = this.agentScreen.showsConversation.value ? this.agentScreen.own.value : undefined;
    return [...new Set([this.inView.value.filter(({ key }) => !this.folded.value.has(key)), spoken ?? []].flat())];
  });

  constructor(
    private readonly world: WorldState,
    private readonly selection: Selection,
    private readonly home: HomeState,
    private readonly agentScreen: AgentScreen,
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

  /** Goes to a pane, or to the agent that sent something from it, or says that both have gone. */
  show(at: PaneRef, agentId?: string | null): void {
    const row = this.home.rowOf(agentId ?? undefined);
    if (this.world.panes.value.has(paneKey(at))) this.bringIntoView(at, row?.key);
    else if (row) this.agentScreen.open(row);
    else if (isPane(at)) this.toasts.toast("That pane has closed, or its machine is not connected.");
    else this.toasts.toast("That came from no pane that this window can show.");
  }

  /** Goes to a pane in its tab, even if an agent's screen has it too. */
  showInTab(at: PaneRef): void {
    if (!this.floating.value.some(({ key }) => key === paneKey(at))) this.selection.goTo(at);
    this.arriveAt(at);
  }

  setFolded(key: string, isFolded: boolean): void {
    const others = [...this.folded.peek()].filter((other) => other !== key);
    if (this.folded.peek().has(key) !== isFolded) this.folded.value = new Set(isFolded ? [...others, key] : others);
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

  /** A person who works in the multiplexer's tabs stays there. Any other goes to the screen of the pane's agent. */
  private bringIntoView(at: PaneRef, agentId?: string): void {
    const placed = this.world.panes.value.get(paneKey(at)) as PlacedPane;
    const staysInTabs = this.selection.placedTab.value !== undefined && !placed.pane.unlisted;
    if (staysInTabs || this.floating.value.includes(placed) || !this.agentScreen.openAt(placed, agentId))
      this.showInTab(at);
    else if (placed.pane.iid) this.arriveAt(at);
  }

  private arriveAt(at: PaneRef): void {
    this.setFolded(paneKey(at), false);
    this.flash(at);
    // This waits until the palette has closed, because closing gives the focus back to the box that had it.
    requestAnimationFrame(() => this.strayKeys.endTyping());
    const { iid, chat } = this.world.panes.value.get(paneKey(at))?.pane ?? {};
    // A terminal's frame lets typing in, but not an Enter that was meant for the palette and could answer a dialog.
    const takesKeys = iid !== undefined || chat?.view === "chat";
    // A phone's keyboard would cover what the person came to read.
    focusPane(paneKey(at), takesKeys && !this.browserState.phone.value);
  }

  /** With `inside`, the part that takes the pane's keys gets the focus, and otherwise only its frame does. */
  focus(at: PaneRef, inside: boolean): void {
    focusPane(paneKey(at), inside);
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
