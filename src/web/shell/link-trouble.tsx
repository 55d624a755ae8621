import type { VNode } from "preact";
import { PasteAddress } from "../devices/paste-address.tsx";
import type { ListenerLinkState } from "../state/link.ts";

const NEW_ADDRESS = (
  <p>
    Do not reload this page, which would load that program's. Run <code>ovvi window</code> where the listener runs, to
    get a new address.
  </p>
);

const PAIR = (
  <>
    <p>
      Run <code>ovvi window{location.protocol === "https:" && " --device <name>"}</code> where the listener runs, to get
      a new address.
    </p>
    <PasteAddress />
  </>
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
    foreign: { title: "Another program has the window's port", advice: NEW_ADDRESS },
    unpaired: { title: "This browser is not paired", advice: PAIR },
    spent: { title: "This address has been used, or has expired", advice: PAIR },
    crowded: {
      title: "This browser has too many windows open",
      advice: <p>Close some of them. This one connects again when you come back to it.</p>,
    },
  };
