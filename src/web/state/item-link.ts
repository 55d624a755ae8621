import { batch, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import type { HomeState } from "./home.ts";
import type { ListenerLink } from "./link.ts";
import { reviewLinkOpener } from "./review-link.ts";
import { HOME } from "./route.ts";
import type { Router } from "./router.ts";
import { holdsStop } from "./rows.ts";
import type { Screen } from "./screen.ts";
import type { WorldState } from "./world.ts";

interface ItemLinkParts {
  link: ListenerLink;
  world: WorldState;
  home: HomeState;
  router: Router;
  screen: Screen;
}

/** Brings Home to the item that `#item=<id>` names, which is where a push leads. A review then opens its card. */
export function followItemLinks(parts: ItemLinkParts, outdated: ReadonlySignal<boolean>): void {
  const { link, world, home, router } = parts;
  const openReview = reviewLinkOpener(parts);
  const sought = signal<{ id: string } | undefined>(undefined);
  router.at.subscribe((at) => {
    const id = at?.name === "home" ? at.item : undefined;
    batch(() => {
      // The person has gone elsewhere, and an item that turns up late must not bring them back.
      if (at?.name !== "home") sought.value = undefined;
      if (!id) return;
      home.linked.value = id;
      home.linkMissed.value = false;
      sought.value = { id };
    });
  });

  function settle(missed: boolean): void {
    // An outdated page is about to reload, and the new one needs the link.
    if (!outdated.peek()) router.correct(HOME);
    home.linkMissed.value = missed;
  }

  effect(() => {
    const id = sought.value?.id;
    if (id === undefined || link.state.value !== "open" || !world.ready.value) return undefined;
    const row = home.rows.value.find((row) => holdsStop(row, id));
    if (row) {
      sought.value = undefined;
      home.wanted.value = id;
      const isReview = row.items.some((item) => item.id === id && item.kind === "review");
      return untracked(() => {
        // A review that turns up after Home has called it ended must not take the screen from the person.
        const opens = isReview && !home.linkMissed.value && !outdated.value;
        // Home takes the link's place in the history first, so that neither Back nor a reload follows the link again.
        settle(false);
        if (opens) openReview(id);
      });
    }
    if (home.linkMissed.value) return undefined;
    // A page that has just woken holds an old world. If the item exists, it arrives before the ping's reply.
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
}
