import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { onAbort } from "../../async/abort.ts";
import type { WindowOrigin } from "../../forward/window-origin.ts";
import { secret } from "../../rpc/handshake.ts";
import type { Device } from "../../store/devices.ts";
import { checkHost, Refusal } from "../http/guard.ts";
import type { Site } from "../http/site.ts";
import { collectingGarbage } from "./collecting.ts";

const GRANTS_PER_DEVICE = 1000;

export interface Granted {
  /** The default status is 200. */
  status?: number;
  /** The headers include `Content-Type`, and a `Content-Security-Policy` if the default policy is too strict. */
  headers: Record<string, string>;
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array | string>;
}

/** Takes the decoded path below `base`, the grant's address, and the `Range` header. Returns undefined for a 404. */
export type GrantHandler = (
  path: string,
  base: string,
  signal: AbortSignal,
  range?: string,
) => Promise<Granted | undefined>;

export interface DeviceGrants {
  /** Returns an address that ends in a slash and works until `signal` aborts. */
  hold(handler: GrantHandler, signal: AbortSignal): string;
}

const HEADERS = {
  "Cache-Control": "no-store",
  "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
};

/** Unguessable, read-only addresses, by which frames and images get files without the window's credential. */
export class Grants implements Site {
  private readonly held = new Map<string, { device: number; handler: GrantHandler }>();

  constructor(private readonly origin: WindowOrigin) {}

  /** Each device has a limit of its own, so that none can use up another's. */
  of({ id }: Pick<Device, "id">): DeviceGrants {
    return {
      hold: (handler, signal) => {
        const own = [...this.held.values()].filter(({ device }) => device === id);
        if (own.length >= GRANTS_PER_DEVICE) throw new Error(`${GRANTS_PER_DEVICE} files are on show already`);
        const token = secret();
        this.held.set(token, { device: id, handler });
        onAbort(signal, () => this.held.delete(token));
        return this.baseOf(token);
      },
    };
  }

  claims({ url = "" }: IncomingMessage): boolean {
    return url.startsWith("/grant/");
  }

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    checkHost(request, this.origin);
    const { method, url = "", headers } = request;
    // A sandboxed frame's origin is "null".
    if (![undefined, "null", this.origin.url.origin].includes(headers.origin)) {
      throw new Refusal(403, "a grant is not for other sites");
    }
    const [, token = "", path = ""] = /^\/grant\/(\w+)\/([^?]*)/.exec(url) ?? [];
    const handler = this.held.get(token)?.handler;
    if (!handler || method !== "GET") throw new Refusal(404, "there is no such grant");
    const over = new AbortController();
    response.on("close", () => over.abort());
    const granted = await handler(decodeURIComponent(path), this.baseOf(token), over.signal, headers.range);
    if (!granted) return void response.writeHead(404, HEADERS).end();
    await pipeline(
      collectingGarbage(granted.body),
      response.writeHead(granted.status ?? 200, { ...HEADERS, ...granted.headers }),
    );
  }

  private baseOf(token: string): string {
    return `${this.origin.url.origin}/grant/${token}/`;
  }
}
