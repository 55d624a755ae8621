import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { ofetch } from "ofetch";
import { directIfLoopback } from "../machine/local/no-proxy.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Forward } from "./forward.ts";
import { refusesFraming } from "./framing.ts";
import { loopbackOf } from "./loopback.ts";
import { isElsewhere, type WindowOrigin } from "./window-origin.ts";

const DEADLINE_MS = 5000;
const MAX_REDIRECTS = 10;

/** What would happen if a frame loaded an address. */
export type ProbeResult =
  | { state: "framed"; cookies?: boolean }
  | { state: "unapproved"; origin: string }
  | { state: "unframable" }
  /** The address is on a machine's localhost, and the page that would frame it is on another device. */
  | { state: "elsewhere" }
  /** The address is plain http, and the page that would frame it is https. */
  | { state: "insecure" }
  | { state: "silent" }
  | { state: "moved"; to: string }
  | { state: "unreachable"; cause: string };

export interface Probing {
  forward: Forward | undefined;
  permits(url: URL): boolean;
  window: WindowOrigin;
}

/** Follows redirects as a frame would, and stops before the first origin that is not permitted. */
export async function probe(
  start: URL,
  { forward, permits, window }: Probing,
  signal: AbortSignal,
): Promise<ProbeResult> {
  const over = new AbortController();
  const deadline = AbortSignal.timeout(DEADLINE_MS);
  const limit = AbortSignal.any([signal, over.signal, deadline]);
  let url = start;
  try {
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const through = forward?.serves(url) ? forward : undefined;
      if (!through && loopbackOf(url)) return { state: "moved", to: url.href };
      if (!permits(url)) return { state: "unapproved", origin: url.origin };
      if (isElsewhere(window) && url.protocol === "http:") return { state: "insecure" };
      if (through && !(await through.listens())) return { state: "silent" };
      const ask = (method: string): Promise<ResponseHead> =>
        through ? askMachine(through, method, url, limit) : askSite(method, url, limit);
      // A GET could use up a link that works once.
      const head = await ask("HEAD");
      const { status, headers } = [405, 501].includes(head.status) ? await ask("GET") : head;
      const location = Math.floor(status / 100) === 3 ? headers.get("location") : null;
      const next = location === null ? null : URL.parse(location, url.href);
      if (next?.protocol === "http:" || next?.protocol === "https:") url = next;
      else if (refusesFraming(headers, window)) return { state: "unframable" };
      else return { state: "framed", cookies: headers.has("set-cookie") };
    }
    // The redirects loop, but a browser that keeps cookies may get out of the loop.
    return { state: "framed", cookies: true };
  } catch (error) {
    // A development server can take long over its first page.
    if (forward && deadline.aborted) return { state: "framed" };
    const cause = error instanceof Error && error.cause ? error.cause : error;
    return { state: "unreachable", cause: deadline.aborted ? "It gave no answer in time." : messageOf(cause) };
  } finally {
    over.abort();
  }
}

type ResponseHead = Pick<Response, "status" | "headers">;

function askSite(method: string, url: URL, signal: AbortSignal): Promise<ResponseHead> {
  return ofetch.raw(url.href, {
    method,
    signal,
    headers: { accept: "text/html" },
    redirect: "manual",
    responseType: "stream",
    ignoreResponseError: true,
    retry: false,
    ...directIfLoopback(url.href),
  });
}

async function askMachine(forward: Forward, method: string, url: URL, signal: AbortSignal): Promise<ResponseHead> {
  const request = forward.request(method, url.pathname + url.search, { accept: "text/html" }, signal).end();
  const [reply] = (await once(request, "response", { signal })) as [IncomingMessage];
  const headers = new Headers(Object.entries(reply.headers).map(([name, value]) => [name, String(value)]));
  return { status: reply.statusCode ?? 0, headers };
}
