import { batch, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import type { HomeState } from "./home.ts";
import type { ListenerLink } from "./link.ts";
import type { WorldState } from "./world.ts";

/** Keeps the link across pairing, and across the reload of an outdated page. */
const KEY = "ovvi.item";

interface PageParts {
  link: ListenerLink;
  world: WorldState;
  home: HomeState;
  panel: { value: string | undefined };
}

/** Opens the home view at the item that `#item=<id>` names, which is where a push leads. */
export function followItemLinks({ link, world, home, panel }: PageParts, outdated: ReadonlySignal<boolean>): void {
  const sought = signal<{ id: string } | undefined>(undefined);

  function seek(): void {
    const named = new URLSearchParams(location.hash.slice(1)).get("item");
    // Or the same link would not be heard a second time.
    if (named !== null) history.replaceState(null, "", "/");
    const id = named ?? sessionStorage.getItem(KEY);
    if (!id) return;
    sessionStorage.setItem(KEY, id);
    batch(() => {
      home.show();
      home.linked.value = id;
      home.linkMissed.value = false;
      panel.value = undefined;
      sought.value = { id };
    });
  }

  function settle(missed: boolean): void {
    if (!outdated.peek()) sessionStorage.removeItem(KEY);
    home.linkMissed.value = missed;
  }

  effect(() => {
    const id = sought.value?.id;
    if (id === undefined || link.state.value !== "open" || !world.ready.value) return undefined;
    const row = home.rows.value.find(({ items }) => items.some((item) => item.id === id));
    if (row) {
      sought.value = undefined;
      untracked(() => home.show(row));
      return settle(false);
    }
    if (home.linkMissed.value) return undefined;
    // A page that has just woken holds an old world. Once the listener has answered, the item would have come.
    const asked = new AbortController();
    link.call("window.ping", {}, asked.signal).then(
      () => asked.signal.aborted || settle(true),
      () => {},
    );
    return () => asked.abort();
  });
  effect(() => {
    if (home.linked.value === undefined) sought.value = undefined;
  });
  addEventListener("hashchange", seek);
  seek();
}
