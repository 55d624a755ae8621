import { computed, effect } from "@preact/signals";
import type { PaneRef, SessionRef } from "../../session/ref.ts";
import type { BrowserState } from "./browser-state.ts";
import { type Destination, HOME, parseRoute, routeAddress } from "./route.ts";
import type { Router } from "./router.ts";
import { type PlacedTab, paneKey, sessionKey, tabKey, type WorldState } from "./world.ts";

/** Holds the key of the last tab, or the address of any other screen, for a window that is opened at its plain address. */
const LAST_KEY = "ovvi.tab";

/** The tab that the route leads to, in the world as it is now. Only the person moves it; herdr's focus does not. */
export class Selection {
  private readonly chosen = computed(() => (this.router.at.value?.name === "tab" ? this.router.at.value : undefined));

  /** The id of the one pane of the tab that a narrow window shows. */
  readonly pane = computed(() => this.chosen.value?.pane);

  /** This is undefined at Home, and while the chosen session has no tabs or is out of reach. */
  readonly placedTab = computed((): PlacedTab | undefined => {
    const [chosen, isFull] = [this.chosen.value, this.world.isFull.value];
    if (!chosen && (this.router.at.value || !isFull)) return undefined;
    const placedTabs = this.world.placedTabs.value;
    const own = placedTabs.filter(({ session }) => !chosen || sessionKey(session) === sessionKey(chosen.session));
    const wanted = chosen ? tabKey(chosen.session, chosen.tab) : localStorage.getItem(LAST_KEY);
    const found = own.find(({ key }) => key === wanted);
    // A device that can only answer gets no fallback, so that one review cannot replace another under a thumb.
    return found || !isFull ? found : (own.find(({ tab }) => tab.focused) ?? own[0]);
  });

  /** Whether Home is shown. It stands in for a missing tab, except during an outage. */
  readonly home = computed((): boolean => {
    const chosen = this.chosen.value;
    if (this.placedTab.value) return false;
    if (!this.world.isFull.value) return true;
    if (!chosen) return (this.router.at.value ?? HOME).name === "home";
    const machine = this.world.machine(chosen.session.machine);
    return machine?.state === "connected" && machine.sessions.includes(chosen.session.session);
  });

  readonly session = computed((): SessionRef | undefined => {
    const [own] = this.world.machines.value;
    return this.placedTab.value?.session ?? this.chosen.value?.session ?? (own && { machine: own.id, session: "desk" });
  });

  constructor(
    private readonly world: WorldState,
    private readonly router: Router,
    private readonly browserState: BrowserState,
  ) {
    const last = (!browserState.phone.value && localStorage.getItem(LAST_KEY)) || "#home";
    if (!router.at.value && !last.startsWith("[")) this.returnTo(parseRoute(last).at ?? HOME);
    // A tab shown by default becomes the choice, or the window would follow herdr's focus and agents' new tabs.
    effect(() => {
      const placedTab = this.placedTab.value;
      if (placedTab && placedTab.tab.id !== this.chosen.value?.tab)
        router.correct({ name: "tab", session: placedTab.session, tab: placedTab.tab.id });
    });
    // The next round of a review comes on the same card, and must not take Home's place by itself.
    effect(() => {
      const isOpen = this.placedTab.value?.tab.panes.some(({ review }) => review !== undefined);
      if (!world.isFull.value && !isOpen) this.stayHome();
    });
    if (router.openedFromOutside) world.ready.subscribe((ready) => ready && this.leaveEndedSession());
    router.at.subscribe(
      (at) =>
        at &&
        localStorage.setItem(
          LAST_KEY,
          at.name === "tab" ? tabKey(at.session, at.tab) : routeAddress({ at: at.name === "agent" ? at : HOME }),
        ),
    );
  }

  choose(session: SessionRef, tab?: string, pane?: string): void {
    const isShown = this.placedTab.value?.key === tabKey(session, tab);
    const at: Destination = { name: "tab", session, tab, pane: pane ?? (isShown ? this.pane.value : undefined) };
    // A wide window shows all of a tab's panes, so there a pane is not a screen of its own.
    if (isShown && !this.browserState.narrow.value) this.router.correct(at);
    this.router.go(at);
  }

  /** While Home only stands in for a tab, this keeps any tab that appears from taking its place. */
  stayHome(): void {
    if (this.home.value && (!this.router.at.value || this.chosen.value)) this.router.correct(HOME);
  }

  /** Goes to the pane's tab, or to its session when the pane has closed. */
  goTo(at: PaneRef): void {
    const placedTab = this.world.panes.value.get(paneKey(at))?.placedTab;
    this.choose(placedTab?.session ?? { machine: at.machine, session: at.session }, placedTab?.tab.id, at.pane);
  }

  /** The agent that the person last looked at may have quit since, and then Home is of more use than that news. */
  private returnTo(at: Destination): void {
    this.router.correct(at);
    if (at.name !== "agent") return;
    const stop = effect(() => {
      if (!this.world.ready.value) return;
      const isGone = !this.world.agents.peek().some(({ id, seat }) => at.agent === (seat ?? id));
      if (isGone && this.router.at.peek() === at) this.router.correct(HOME);
      queueMicrotask(() => stop());
    });
  }

  /** A bookmark can name a session that ended long ago, which should not be reported as an outage. */
  private leaveEndedSession(): void {
    const session = this.chosen.value?.session;
    if (!session) return;
    const machine = this.world.machine(session.machine);
    if (!machine || (machine.state === "connected" && !machine.sessions.includes(session.session)))
      this.router.correct(HOME);
  }
}
