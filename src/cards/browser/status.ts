import { ECHO_PATH } from "../../forward/forwards.ts";
import { forBrowser, loadsUnasked, loopbackOf } from "../../forward/loopback.ts";
import { type ProbeResult, probe } from "../../forward/probe.ts";
import { isElsewhere } from "../../forward/window-origin.ts";
import type { KindApiContext } from "../built-in-kind.ts";

const RECHECK_MS = 500;

export type WebStatus = ProbeResult & {
  /** The card's address, checked. */
  address: string;
  /** The address that a frame or a tab loads. It is absent until the card's address is approved. */
  source?: string;
  /** For a forwarded page, an address that answers in any browser that can resolve the page's host name. */
  echo?: string;
  /** For a forwarded page, its port, and its address once the same port of the listener's loopback is forwarded. */
  real?: { port: number; address: string };
  /** The card's own origin, if it loads because the person approved it. */
  approved?: string;
};

/** What a browser card shows now. */
export type BrowserStatus = WebStatus | { state: "file"; path: string; suffix: string };

export async function* watchPage(
  { store: { approvals }, forwards, origin }: KindApiContext,
  machine: string,
  url: URL,
  framed: boolean,
  signal: AbortSignal,
): AsyncGenerator<WebStatus> {
  if (isElsewhere(origin) && loopbackOf(url)) return yield { state: "elsewhere", address: url.href };
  const forward = forwards.hold(machine, url, signal);
  const permits = (url: URL): boolean => loadsUnasked(url) || approvals.has(machine, url.origin);
  let probed: ProbeResult | undefined = framed ? { state: "framed" } : undefined;
  let misses = forward?.misses;
  let told = "";
  for await (const _ of approvals.changes.follow(signal, forward && RECHECK_MS)) {
    const permitted = permits(url);
    const settled =
      probed?.state === "unapproved" ? !approvals.has(machine, probed.origin) : probed?.state !== "silent";
    if (!probed || !settled || !permitted || misses !== forward?.misses) {
      misses = forward?.misses;
      probed = await probe(url, { forward, permits, window: origin }, signal);
    }
    const status: WebStatus = {
      ...probed,
      ...(probed.state === "framed" && forward?.setsCookies && { cookies: true }),
      address: url.href,
      ...(permitted && {
        source: forward?.outerAddress(url) ?? url.href,
        echo: forward && forward.route.outer + ECHO_PATH,
        real: forward && { port: forward.route.address.port, address: forBrowser(url).href },
        approved: loadsUnasked(url) ? undefined : url.origin,
      }),
    };
    if (told !== JSON.stringify(status)) yield status;
    told = JSON.stringify(status);
  }
}
