import type { IncomingMessage } from "node:http";
import type { WindowOrigin } from "../../forward/window-origin.ts";
import { Grants } from "../grants/grants.ts";
import { UploadGrants } from "../grants/upload-grants.ts";

/** An idle page loses its socket within this time, once its origin has been removed from the config. */
const RECHECK_MS = 2000;

/** One origin of the window. What is granted at one origin does not exist at the other. */
export interface Entrance {
  origin: WindowOrigin;
  grants: Grants;
  uploadGrants: UploadGrants;
  /** Aborts when the config no longer names the origin. */
  retired: AbortSignal;
}

/** The window's origins: the loopback address, and `window.origin` as the config has it now. */
export class Entrances {
  private readonly loopback: Entrance;
  private proxied?: { entrance: Entrance; retire: AbortController; timer: Timer };

  constructor(
    loopback: WindowOrigin,
    private readonly configured: () => string | undefined,
  ) {
    this.loopback = entranceAt(loopback, new AbortController().signal);
  }

  /** Picks by `Host` alone, since anyone can write a forwarding header. The loopback's checks refuse unknown hosts. */
  of({ headers }: IncomingMessage): Entrance {
    if (headers.host === this.loopback.origin.url.host) return this.loopback;
    const proxied = this.current();
    return proxied && headers.host === proxied.origin.url.host ? proxied : this.loopback;
  }

  close(): void {
    clearInterval(this.proxied?.timer);
    this.proxied?.retire.abort();
    this.proxied = undefined;
  }

  private current(): Entrance | undefined {
    const address = this.configured();
    if (address !== this.proxied?.entrance.origin.url.origin) this.close();
    if (address && !this.proxied) {
      const retire = new AbortController();
      const entrance = entranceAt({ url: new URL(address), port: this.loopback.origin.port }, retire.signal);
      this.proxied = { entrance, retire, timer: setInterval(() => this.current(), RECHECK_MS).unref() };
    }
    return this.proxied?.entrance;
  }
}

function entranceAt(origin: WindowOrigin, retired: AbortSignal): Entrance {
  return { origin, grants: new Grants(origin), uploadGrants: new UploadGrants(origin), retired };
}
