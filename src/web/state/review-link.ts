import { effect, signal } from "@preact/signals";
import { messageOf } from "../../protocol/errors.ts";
import type { HomeState } from "./home.ts";
import { isClosure, type ListenerLink } from "./link.ts";
import type { Router } from "./router.ts";
import type { Screen } from "./screen.ts";

interface ReviewLinkParts {
  link: ListenerLink;
  home: HomeState;
  router: Router;
  screen: Screen;
}

/** Returns a function that goes from Home to a review's card, unless the person goes elsewhere first. */
export function reviewLinkOpener({ link, home, router, screen }: ReviewLinkParts): (id: string) => void {
  const opening = signal<string | undefined>(undefined);
  router.at.subscribe((at) => {
    if (at?.name === "home" && !at.item) return;
    opening.value = undefined;
    home.linkFault.value = undefined;
  });

  async function open(id: string, cancelled: AbortSignal): Promise<void> {
    try {
      const card = await link.call("review.show", { id }, cancelled);
      if (cancelled.aborted) return;
      const from = router.at.peek();
      screen.showOnArrival(card, () => router.at.peek() === from);
    } catch (error) {
      // A page that has just woken may have lost its connection, and asks again on the next one.
      if (cancelled.aborted || isClosure(error)) return;
      home.linkFault.value = messageOf(error);
    }
    opening.value = undefined;
  }
  effect(() => {
    const id = opening.value;
    if (id === undefined || link.state.value !== "open") return undefined;
    const asked = new AbortController();
    void open(id, asked.signal);
    return () => asked.abort();
  });
  return (id) => {
    opening.value = id;
  };
}
