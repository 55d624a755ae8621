import type { VNode } from "preact";
import type { ListenerLinkState } from "../state/link.ts";

const PAIR_AGAIN = (
  <p>
    Run <code>ovvi window</code> where the listener runs, to get a new address.
  </p>
);

/** Why the page has no listener, and what to do about it. */
export const LINK_TROUBLES: Record<Exclude<ListenerLinkState, "open"> | "stalled", { title: string; advice?: VNode }> =
  {
    starting: { title: "Connecting…" },
    gone: {
      title: "The listener cannot be reached",
      advice: (
        <p>
          Start it with <code>ovvi serve --desk</code>, and this window comes back by itself. If it is running, run{" "}
          <code>ovvi window</code>.
        </p>
      ),
    },
    stalled: {
      title: "The listener is not answering",
      advice: <p>What you see may be out of date. If this goes on, restart the listener.</p>,
    },
    foreign: { title: "Another program has the window's port", advice: PAIR_AGAIN },
    unpaired: { title: "This browser is not paired", advice: PAIR_AGAIN },
    spent: { title: "This address has been used, or has expired", advice: PAIR_AGAIN },
  };
