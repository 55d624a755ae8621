import type { IncomingMessage, ServerResponse } from "node:http";
import { PeerUsers } from "../../forward/peer-user.ts";
import type { WindowOrigin } from "../../forward/window-origin.ts";
import { secret } from "../../rpc/handshake.ts";
import { checkAddress, Refusal } from "./guard.ts";
import { pageHeaders } from "./page-headers.ts";
import type { Pairing } from "./pairing.ts";
import type { Site } from "./site.ts";

const PREFIX = "/open/";
const ADVICE = "`ovvi window --print` gives an address for any browser";

/**
 * Addresses that are safe on a browser's command line, which every user can read. Each leads to a code once, and
 * only for a program that runs on this computer as the listener's user.
 */
export class Handovers implements Site {
  private readonly codes = new Map<string, string>();
  private readonly peers = new PeerUsers();

  constructor(
    private readonly origin: WindowOrigin,
    private readonly pairing: Pairing,
    private readonly user = process.getuid?.(),
  ) {}

  offer(code: string): string {
    for (const [path, earlier] of this.codes) if (!this.pairing.isUnused(earlier)) this.codes.delete(path);
    const path = PREFIX + secret();
    this.codes.set(path, code);
    return this.origin.url.origin + path;
  }

  claims({ method, url = "" }: IncomingMessage): boolean {
    return method === "GET" && url.startsWith(PREFIX);
  }

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    checkAddress(request, this.origin);
    const { url = "", headers, socket } = request;
    // The person's own proxy runs as the listener's user, whoever calls it.
    const proxied = headers["x-forwarded-for"] ?? headers.forwarded;
    const peer = this.codes.has(url) && proxied === undefined ? await this.peers.find(socket) : undefined;
    const code = this.codes.get(url);
    if (!code || !this.pairing.isUnused(code))
      throw new Refusal(404, "this address is used or expired; run `ovvi window`");
    if (peer === undefined || peer !== this.user)
      throw new Refusal(403, `this address is only for a browser that the listener's user runs here; ${ADVICE}`);
    this.codes.delete(url);
    response
      .writeHead(303, { ...pageHeaders(this.origin), "Cache-Control": "no-store", Location: `/#code=${code}` })
      .end();
  }
}
