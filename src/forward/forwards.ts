import { createHmac } from "node:crypto";
import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import { Forward } from "./forward.ts";
import { loopbackOf } from "./loopback.ts";
import { forwardHost, type WindowOrigin } from "./window-origin.ts";

/** The one path that is not forwarded. The page requests it to learn whether the browser resolves a forward's name. */
export const ECHO_PATH = "/.ovvi/echo";

interface ForwardsContext {
  /** Returns the secret from which the forwards' names are derived. */
  key(): string;
  /** Throws while the machine is not connected. */
  machine(id: string): Machine;
}

/** The forwards that are held. Each gives a machine's `localhost:<n>` the name `<random>.localhost:<port>`. */
export class Forwards {
  private readonly byHost = new Map<string, Forward>();

  constructor(
    readonly origin: WindowOrigin,
    private readonly context: ForwardsContext,
  ) {}

  /** Returns undefined for an address that is not on a machine's loopback. */
  hold(machine: string, url: URL, signal: AbortSignal): Forward | undefined {
    const address = loopbackOf(url);
    if (!address) return undefined;
    // The port is refused on every machine, because an `ssh -L` or a shared network can lead back to this computer.
    if (address.port === this.origin.port)
      throw new OvviError("bad_argument", `port ${address.port} is the window's own`);
    const host = forwardHost(this.origin, this.forwardName(machine, url.origin));
    const route = {
      inner: new URL(url.origin),
      outer: `http://${host}`,
      address,
      machine: () => this.context.machine(machine),
    };
    const forward = this.byHost.get(host) ?? new Forward(route, () => this.byHost.delete(host));
    this.byHost.set(host, forward);
    forward.hold(signal);
    return forward;
  }

  find(host: string): Forward | undefined {
    return this.byHost.get(host);
  }

  /** The name is the same after a restart, so that a page keeps its origin and its storage. */
  private forwardName(machine: string, origin: string): string {
    return createHmac("sha256", this.context.key()).update(`${machine} ${origin}`).digest("hex").slice(0, 32);
  }
}
