import type { Duplex } from "node:stream";

const MAX_STRANGERS = 128;
const PATIENCE_MS = 30_000;

/**
 * Limits the connections that have proved no secret. Any local process can make them, and each costs a file descriptor
 * that the mailbox needs too. The HTTP server's own timeouts bound neither their number nor a reply that is never read.
 */
export class Strangers {
  /** The connection that has been silent the longest comes first. */
  private readonly timers = new Map<Duplex, Timer>();
  /** Exemptions are counted, because a connection's next request can begin before its last has quite ended. */
  private readonly vouchers = new WeakMap<Duplex, number>();

  constructor(private readonly patienceMs = PATIENCE_MS) {}

  admit(socket: Duplex): void {
    socket.once("close", () => this.forget(socket));
    this.watch(socket);
  }

  /** Restarts the socket's timer. The oldest makes room, since refusing the newest would lock the person out. */
  private watch(socket: Duplex): void {
    this.forget(socket);
    if (socket.destroyed || this.vouchers.get(socket)) return;
    this.timers.set(socket, setTimeout(() => this.expel(socket), this.patienceMs).unref());
    const [oldest] = this.timers.keys();
    if (oldest && this.timers.size > MAX_STRANGERS) this.expel(oldest);
  }

  /** Exempts the socket from the limits until the returned function is called. */
  exempt(socket: Duplex): () => void {
    const add = (count: number): unknown => this.vouchers.set(socket, (this.vouchers.get(socket) ?? 0) + count);
    add(1);
    this.forget(socket);
    return () => {
      add(-1);
      this.watch(socket);
    };
  }

  private forget(socket: Duplex): void {
    clearTimeout(this.timers.get(socket));
    this.timers.delete(socket);
  }

  private expel(socket: Duplex): void {
    this.forget(socket);
    socket.destroy();
  }
}
