import { batch, computed, signal } from "@preact/signals";
import { codeInAddress } from "./credential.ts";
import { type Destination, HOME, type Panel, parseRoute, type Route, routeAddress } from "./route.ts";

/** The state that the router keeps with each entry of the history. */
interface Entry {
  /** Counts up along the history, and so tells Back from Forward. */
  depth: number;
  /** The address of the entry before this one, where that is known. */
  behind?: string;
}

/**
 * Keeps the route in the page's address, so that Back, a reload and a link all work.
 *
 * Opening a panel adds an entry to the history, so that Back closes it. Closing it does not go back, because a frame
 * shares the history and might be what moves. The entry stays as a spare, which the next move reuses.
 */
export class Router {
  private readonly route = signal(parseRoute(location.hash));
  readonly at = computed(() => this.route.value.at);
  readonly panel = computed(() => this.route.value.panel);
  readonly edit = computed(() => this.route.value.edit);
  /** Whether the page was opened from a bookmark or a link, and not by a reload or by Back. */
  readonly openedFromOutside = history.state === null;
  private entry: Entry = history.state ?? { depth: 0 };

  constructor(beforeStep: () => void) {
    history.replaceState(this.entry, "");
    addEventListener("popstate", () => {
      beforeStep();
      this.followAddress();
    });
  }

  /** Goes where the person has chosen. The editor, the palette and the sidebar then close, and any other panel stays. */
  go(at: Destination): void {
    const { panel } = this.route.peek();
    batch(() => {
      this.add({ at });
      if (panel && panel !== "palette" && panel !== "sidebar") this.add({ at, panel });
    });
  }

  /** Changes the destination and adds nothing to the history, as when a tab closes and another takes its place. */
  correct(at: Destination): void {
    this.replace({ ...this.route.peek(), at });
  }

  togglePanel(panel: Panel): void {
    const route = this.route.peek();
    if (route.panel) this.replace({ ...route, panel: route.panel === panel ? undefined : panel });
    else this.add({ ...route, panel });
  }

  closePanel(): void {
    this.replace({ ...this.route.peek(), panel: undefined });
  }

  openEdit(edit: string): void {
    this.add({ ...this.route.peek(), edit });
  }

  closeEdit(id: string): void {
    if (this.edit.peek() === id) this.replace({ ...this.route.peek(), edit: undefined });
  }

  /** Writes the route into the address, and so removes any pairing code from it. */
  writeAddress(): void {
    history.replaceState(this.entry, "", `/${routeAddress(this.route.peek())}`);
  }

  private add(next: Route): void {
    const left = this.route.peek();
    const isSpare = shownAddress({ at: left.at }) === this.entry.behind;
    if (isSpare || shownAddress(next) === shownAddress(left)) this.replace(next);
    else {
      this.entry = { depth: this.entry.depth + 1, behind: shownAddress(left) };
      history.pushState(this.entry, "", `/${routeAddress(next)}`);
      this.route.value = next;
    }
  }

  private replace(next: Route): void {
    if (routeAddress(next) === routeAddress(this.route.peek())) return;
    this.route.value = next;
    // A code stays in the address until the link has used it.
    if (!codeInAddress()) this.writeAddress();
  }

  private followAddress(): void {
    const left = shownAddress(this.route.peek());
    const isLink = history.state === null;
    if (isLink) history.replaceState({ depth: this.entry.depth + 1 }, "");
    const step = Math.sign(history.state.depth - this.entry.depth);
    this.entry = history.state;
    if (codeInAddress()) return;
    const next = parseRoute(location.hash);
    this.route.value = { ...next, at: next.at ?? HOME };
    // A spare, a link that has been used and a tab that has closed can each lead to the screen that was just left.
    if (!isLink && step !== 0 && shownAddress(this.route.peek()) === left) history.go(step);
  }
}

/** Returns a route's address, and counts the plain address as Home's, since it stays only while Home is shown. */
function shownAddress(route: Route): string {
  return routeAddress({ ...route, at: route.at ?? HOME });
}
