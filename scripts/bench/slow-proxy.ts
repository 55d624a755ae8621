import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** What has crossed the line. `trips` is the longest chain of round trips that had reached the browser by then. */
interface Tally {
  time: number;
  bytes: number;
  trips: number;
}

/** A browser's proxy that is a slow line to one loopback port. Its answer to CONNECT stands for TCP's handshake. */
export async function slowProxy(port: number, roundTripMs: number) {
  const sockets = new Set<Socket>();
  const START: Tally = { time: 0, bytes: 0, trips: 0 };
  let tallies: Tally[] = [];
  const by = (time: number): Tally => tallies.findLast((tally) => tally.time <= time) ?? START;
  const latest = (): Tally => tallies.at(-1) ?? START;

  function deliver(to: Socket, bytes: Buffer | string, trips: number): void {
    if (to.destroyed) return;
    to.write(bytes);
    tallies.push({ time: Date.now(), bytes: latest().bytes + bytes.length, trips: Math.max(latest().trips, trips) });
  }
  function track(socket: Socket): Socket {
    sockets.add(socket);
    return socket.setNoDelay().on("error", () => socket.destroy());
  }
  const later = (action: () => unknown): unknown => setTimeout(action, roundTripMs / 2);

  /** Whatever the browser sends is taken to depend on all that it has heard, so the count is never too low. */
  function join(near: Socket): void {
    const far = track(connect(port, "127.0.0.1"));
    let asked = latest().trips + 1;
    setTimeout(deliver, roundTripMs, near, "HTTP/1.1 200 OK\r\n\r\n", asked);
    near.on("data", (bytes) => {
      const trip = latest().trips + 1;
      later(() => {
        asked = trip;
        deliver(far, bytes, 0);
      });
    });
    far.on("data", (bytes) => setTimeout(deliver, roundTripMs / 2, near, bytes, asked));
    near.on("close", () => later(() => far.end()));
    far.on("close", () => later(() => near.end()));
  }
  const server = createServer((near) => {
    track(near).once("data", (head) =>
      String(head).startsWith(`CONNECT localhost:${port} `) ? join(near) : near.destroy(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  /** Ends every connection, as a phone's sleep does, and counts afresh. */
  function cut(): void {
    for (const socket of sockets) socket.destroy();
    sockets.clear();
    tallies = [];
  }
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    by,
    cut,
    [Symbol.dispose]() {
      cut();
      server.close();
    },
  };
}
