import { batch, computed, effect, signal } from "@preact/signals";
import type { PaneRef, SessionRef } from "../../session/ref.ts";
import { keyOf, type PlacedTab, paneKey, type WorldState } from "./world.ts";

const KEY = "ovvi.tab";
const HOME = "home";

interface Choice {
  session: SessionRef;
  tab?: string;
}

/** Which tab this window shows. Only the person moves it, and herdr's focus is another matter. */
export class Selection {
  /** The pane that a narrow window shows, of those in the tab. */
  readonly pane = signal<string | undefined>(undefined);
  private readonly choice = signal<Choice | undefined>(undefined);

  private readonly homeChosen = signal(localStorage.getItem(KEY) === HOME);

  /** Undefined in the home view, and while the chosen session has no tabs, or is out of reach. */
  readonly placedTab = computed((): PlacedTab | undefined => {
    if (this.homeChosen.value) return undefined;
    const choice = this.choice.value;
    if (!choice && !this.world.isFull.value) return undefined;
    const placedTabs = this.world.placedTabs.value;
    const own = choice ? placedTabs.filter(({ session }) => keyOf(session) === keyOf(choice.session)) : placedTabs;
    const wanted = choice ? keyOf(choice.session, choice.tab) : localStorage.getItem(KEY);
    const chosen = own.find(({ key }) => key === wanted);
    // One review must not take the place of another under a thumb.
    return chosen || !this.world.isFull.value ? chosen : (own.find(({ tab }) => tab.focused) ?? own[0]);
  });

  /** The home view also stands in for a missing tab, unless the person chose an empty session or must hear of an outage. */
  readonly home = computed((): boolean => {
    const choice = this.choice.value;
    if (this.homeChosen.value || this.placedTab.value) return this.homeChosen.value;
    if (!choice || !this.world.isFull.value) return true;
    const machine = this.world.machine(choice.session.machine);
    return (
      choice.tab !== undefined && machine?.state === "connected" && machine.sessions.includes(choice.session.session)
    );
  });

  readonly session = computed((): SessionRef | undefined => {
    const [own] = this.world.machines.value;
    return this.placedTab.value?.session ?? this.choice.value?.session ?? (own && { machine: own.id, session: "desk" });
  });

  constructor(private readonly world: WorldState) {
    // What is shown for want of a choice becomes the choice, or it would follow herdr's focus and agents' new tabs.
    effect(() => {
      const placedTab = this.placedTab.value;
      if (placedTab && placedTab.tab.id !== this.choice.value?.tab) this.choose(placedTab.session, placedTab.tab.id);
    });
  }

  choose(session: SessionRef, tab?: string): void {
    batch(() => {
      this.choice.value = { session, tab };
      this.homeChosen.value = false;
    });
    localStorage.setItem(KEY, keyOf(session, tab));
  }

  chooseHome(): void {
    this.stayHome();
    localStorage.setItem(KEY, HOME);
  }

  /** No tab that appears takes the home view's place from now on. */
  stayHome(): void {
    this.homeChosen.value = true;
  }

  /** Goes to the pane's tab, or to its session when the pane has closed. */
  goTo(at: PaneRef): void {
    const placed = this.world.panes.value.get(paneKey(at));
    batch(() => {
      this.choose(placed?.placedTab.session ?? { machine: at.machine, session: at.session }, placed?.placedTab.tab.id);
      this.pane.value = placed?.key;
    });
  }
}
