import { onAbort, pause } from "../../async/abort.ts";
import { Semaphore } from "../../async/semaphore.ts";
import { loopbackOrigin } from "../../forward/window-origin.ts";
import type { Invitation, Probe } from "../../listener/control/contract.ts";
import { codeOf, messageOf, OvviError } from "../../protocol/errors.ts";
import type { Store } from "../../store/store.ts";
import type { ServerContext } from "../context.ts";
import { CODE_LIFETIME_MS, Pairing, type PairingTerms } from "./pairing.ts";
import type { WindowServer } from "./server.ts";

/** These ports lie below those that Linux and macOS give to outgoing connections, so a remembered one stays free. */
const [LOWEST_PORT, PORT_COUNT] = [20_000, 12_000];
const TRIES = 20;
const RETRY_MS = 1000;

/** The window's one TCP port. It is open only while a browser is paired, or has a code to pair with. */
export class WindowPort {
  private readonly pairing: Pairing;
  private readonly lock = new Semaphore(1);
  private server?: WindowServer;
  /** Counts invitations that have no code yet. They hold the port open while a move to it unpairs every device. */
  private inviting = 0;

  constructor(
    private readonly store: Store,
    private readonly context: ServerContext,
  ) {
    this.pairing = new Pairing(store.devices, Date.now);
    // The check is deferred, so that the last device's socket is first told why it closes.
    store.devices.changes.listen(() => queueMicrotask(() => this.closeIfUnwanted()), new AbortController().signal);
  }

  /**
   * Lets the windows that were paired before a restart come back. If the port is taken, it says so and goes on trying,
   * because a person who is out cannot come and open it.
   */
  async resume(warn: (message: string) => void, signal: AbortSignal): Promise<void> {
    const attempt = async (): Promise<unknown> => this.pairing.isWanted() && (this.server ?? this.open(false));
    const retry = async (): Promise<void> => {
      while (!this.server && this.pairing.isWanted() && (await pause(RETRY_MS, signal)))
        await attempt().catch(() => {});
    };
    await attempt().catch((error: unknown) => {
      warn(messageOf(error));
      void retry();
    });
  }

  /** Returns an address that pairs one browser. For a named device it is at `window.origin`, if that is set. */
  async invite(terms?: PairingTerms): Promise<Invitation> {
    this.inviting++;
    try {
      const { origin, handovers } = await this.open(true);
      setTimeout(() => this.closeIfUnwanted(), CODE_LIFETIME_MS + 1000).unref();
      const code = this.pairing.issue(terms);
      const handover = !terms && process.platform === "linux" ? handovers.offer(code) : undefined;
      const base = (terms && this.context.config().window.origin) ?? origin.url;
      return { url: new URL(`/#code=${code}`, base).href, port: origin.port, handover };
    } finally {
      this.inviting--;
    }
  }

  /** Whether the address from `invite` can still pair a browser. */
  isUnused(url: string): boolean {
    return this.pairing.isUnused(url.replace(/^.*#code=/, ""));
  }

  /** Keeps the port open for `doctor`, until `signal` aborts. */
  async *probe(signal: AbortSignal): AsyncGenerator<Probe> {
    const { origin, probes } = this.server ?? (await this.open(false));
    const probe = { port: origin.port, ...probes.hold(signal) };
    onAbort(signal, () => this.closeIfUnwanted());
    yield probe;
    await new Promise<void>((resolve) => onAbort(signal, resolve));
  }

  async forget(): Promise<void> {
    this.pairing.forget();
    await this.close();
  }

  close(): Promise<void> {
    return this.lock.run(async () => {
      this.server?.close();
      this.server = undefined;
    });
  }

  private closeIfUnwanted(): void {
    if (this.inviting === 0 && !this.server?.probes.any() && !this.pairing.isWanted()) void this.close();
  }

  /** Only a new invitation may move to another port, because a paired page knows only the port that it paired at. */
  private open(mayMove: boolean): Promise<WindowServer> {
    return this.lock.run(async () => {
      const chosen = this.context.config().window.port;
      if (this.server && (chosen ?? this.server.origin.port) === this.server.origin.port) return this.server;
      // The import is lazy, because most listeners never need an HTTP server in memory.
      const { serveWindow } = await import("./server.ts");
      const any = (): number => LOWEST_PORT + Math.floor(Math.random() * PORT_COUNT);
      let port = chosen ?? Number(this.store.setting("window.port") ?? any());
      for (let tries = 1; ; tries++, port = any()) {
        try {
          const server = await serveWindow(loopbackOrigin(port), this.pairing, this.context);
          // A bookmark of the old port now loads the other program's page, which can read the credential stored there.
          if (tries > 1) this.pairing.forget();
          this.server?.close();
          this.server = server;
          this.store.remember("window.port", String(port));
          return server;
        } catch (error) {
          const taken = codeOf(error) === "EADDRINUSE";
          if (taken && mayMove && chosen === undefined && tries < TRIES) continue;
          const cure = chosen === undefined ? "`ovvi window` moves to another" : "change window.port in the config";
          const cause = taken ? `another program has it; ${cure}` : messageOf(error);
          throw new OvviError("failed", `cannot open the window's port ${port}: ${cause}`);
        }
      }
    });
  }
}
