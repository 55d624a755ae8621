import { computed, signal } from "@preact/signals";
import { codeInAddress } from "./credential.ts";
import { type Destination, HOME, type Panel, parseRoute, type Route, routeAddress } from "./route.ts";

/**
 * Keeps the route in the page's address, so that Back, a reload and a link all work.
 *
 * Opening a panel adds an entry to the history, so that Back closes it. Closing it does not go back, because a frame
 * shares the history and might be what moves. The entry stays as a spare, which the next move reuses and Back skips.
 */
export class Router {
  private readonly route = signal(parseRoute(location.hash));
  readonly at = computed(() => this.route.value.at);
  readonly panel = computed(() => this.route.value.panel);
  readonly edit = computed(() => this.route.value.edit);
  /** Whether the page was opened from a bookmark or a link, and not by a reload or by Back. */
  readonly openedFromOutside = history.state === null;
  /** The address of the entry that Back leads to, where that is known. Each entry keeps this as its state. */
  private behind: string = history.state ?? "";

  constructor() {
    history.replaceState(this.behind, "");
    addEventListener("popstate", () => this.followAddress());
  }

  /** Goes where the person has chosen. The palette or the sidebar then closes, and any other panel stays open. */
  go(at: Destination): void {
    const { panel, edit } = this.route.peek();
    this.add({ at, panel: panel === "palette" || panel === "sidebar" ? undefined : panel, edit });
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
    history.replaceState(this.behind, "", `/${routeAddress(this.route.peek())}`);
  }

  private add(next: Route): void {
    const left = this.route.peek();
    const isSpare = shownAddress({ at: left.at }) === this.behind;
    if (isSpare || shownAddress(next) === shownAddress(left)) this.replace(next);
    else {
      this.behind = shownAddress(left);
      history.pushState(this.behind, "", `/${routeAddress(next)}`);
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
    const wasSpare = left === this.behind;
    this.behind = history.state ?? "";
    if (codeInAddress()) return;
    const next = parseRoute(location.hash);
    this.route.value = { ...next, at: next.at ?? HOME };
    if (wasSpare && shownAddress(next) === left) history.back();
  }
}

/** Returns a route's address, and counts the plain address as Home's, since it stays only while Home is shown. */
function shownAddress(route: Route): string {
  return routeAddress({ ...route, at: route.at ?? HOME });
}
