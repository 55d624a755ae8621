import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A browser's proxy that is a slow line to one loopback port. Its answer to CONNECT stands for TCP's handshake. */
export async function slowProxy(port: number) {
  const sockets = new Set<Socket>();
  const line = { roundTripMs: 0, bytes: 0 };

  function carry(from: Socket, to: Socket): void {
    from.on("data", (bytes) => {
      line.bytes += bytes.length;
      setTimeout(() => to.write(bytes), line.roundTripMs / 2);
    });
    from.on("close", () => setTimeout(() => to.end(), line.roundTripMs / 2));
  }
  function track(socket: Socket): Socket {
    sockets.add(socket);
    return socket.setNoDelay().on("error", () => socket.destroy());
  }
  const server = createServer((near) => {
    track(near).once("data", (request) => {
      if (!String(request).startsWith(`CONNECT localhost:${port} `)) return void near.destroy();
      const far = track(connect(port, "127.0.0.1"));
      carry(near, far);
      carry(far, near);
      setTimeout(() => near.write("HTTP/1.1 200 OK\r\n\r\n"), line.roundTripMs);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  /** Ends every connection, as a phone's sleep does. */
  function cut(): void {
    for (const socket of sockets) socket.destroy();
    sockets.clear();
  }
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    line,
    cut,
    [Symbol.dispose]() {
      cut();
      server.close();
    },
  };
}
