import { type ClientRequest, type IncomingHttpHeaders, request } from "node:http";
import type { Duplex } from "node:stream";
import { onAbort } from "../async/abort.ts";
import type { Machine } from "../machine/machine.ts";
import type { LoopbackPort } from "../machine/ports.ts";
import { loopbackOf } from "./loopback.ts";
import { secured, tunnel } from "./tunnel.ts";

export const GRACE_MS = 30_000;
/** A forward that was opened in a tab lasts much longer, because nothing reports that the tab has closed. */
export const TAB_GRACE_MS = 12 * 3_600_000;

/** These headers describe one connection and not the message, so a proxy does not pass them on. */
const HOP_BY_HOP = ["connection", "keep-alive", "proxy-authorization", "proxy-connection", "te", "upgrade"];

export interface ForwardRoute {
  /** The origin that the server knows itself by. */
  inner: URL;
  /** The origin that the browser knows the server by. */
  outer: string;
  address: LoopbackPort;
  /** Throws while the machine is not connected. */
  machine(): Machine;
}

/** One port of one machine, under a name of its own. */
export class Forward {
  /** How many loads of a frame have found no server. */
  misses = 0;
  setsCookies = false;
  inTab = false;
  private readonly holders = new Set<AbortSignal>();
  private grace?: ReturnType<typeof setTimeout>;

  constructor(
    readonly route: ForwardRoute,
    private readonly lapse: () => void,
  ) {}

  hold(signal: AbortSignal): void {
    clearTimeout(this.grace);
    this.holders.add(signal);
    onAbort(signal, () => {
      if (!this.holders.delete(signal) || this.holders.size > 0) return;
      this.grace = setTimeout(this.lapse, this.inTab ? TAB_GRACE_MS : GRACE_MS).unref();
    });
  }

  listens(): Promise<boolean> {
    return this.route.machine().ports.listens(this.route.address);
  }

  connect(signal: AbortSignal): Duplex {
    const { machine, address, inner } = this.route;
    const connection = tunnel(machine(), address, signal);
    return inner.protocol === "https:" ? secured(connection, inner.hostname) : connection;
  }

  request(method: string, path: string, headers: IncomingHttpHeaders, signal: AbortSignal): ClientRequest {
    const connection = this.connect(signal);
    const sent = { ...this.inward(headers), connection: "close" };
    return request({ method, path, headers: sent, createConnection: () => connection }).on("error", () => {});
  }

  /** Whether an address points to this server, under any name for loopback. */
  serves(url: URL): boolean {
    const { inner, address } = this.route;
    const plain = !url.hostname.endsWith(".localhost") && url.protocol === inner.protocol;
    return url.origin === inner.origin || (plain && loopbackOf(url)?.port === address.port);
  }

  outerAddress({ pathname, search, hash }: URL): string {
    return this.route.outer + pathname + search + hash;
  }

  /** Another page's Origin stays as it is, so the server's own check of it still works. */
  inward(headers: IncomingHttpHeaders): IncomingHttpHeaders {
    const { inner, outer } = this.route;
    const { origin, referer } = headers;
    return {
      ...without(headers, HOP_BY_HOP),
      host: inner.host,
      ...(origin === outer && { origin: inner.origin }),
      ...(referer?.startsWith(`${outer}/`) && { referer: inner.origin + referer.slice(outer.length) }),
    };
  }

  outward(headers: IncomingHttpHeaders): IncomingHttpHeaders {
    const target = this.redirectOf(headers);
    return {
      ...without(headers, [...HOP_BY_HOP, "transfer-encoding", "alt-svc"]),
      ...(target && this.serves(target) && { location: this.outerAddress(target) }),
      // A browser drops a cookie whose Domain is not the name it asked.
      ...(headers["set-cookie"] && {
        "set-cookie": headers["set-cookie"].map((cookie) => cookie.replace(/;\s*domain\s*=[^;]*/gi, "")),
      }),
    };
  }

  /** Returns the redirect's target only if it names a host. */
  redirectOf({ location = "" }: IncomingHttpHeaders): URL | null {
    return URL.parse(location.startsWith("//") ? this.route.inner.protocol + location : location);
  }
}

function without(headers: IncomingHttpHeaders, names: readonly string[]): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !names.includes(name)));
}
