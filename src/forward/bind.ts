import { once } from "node:events";
import type { Server, Socket } from "node:net";
import { ports } from "../machine/local/ports.ts";
import { codeOf, messageOf, OvviError } from "../protocol/errors.ts";

/** A browser may use either address for `localhost`, so a program on the other would get part of the traffic. */
const ADDRESSES = ["127.0.0.1", "::1"] as const;
const NO_IPV6 = ["EADDRNOTAVAIL", "EAFNOSUPPORT"];

export async function refuseIfPortInUse(port: number): Promise<void> {
  for (const host of ADDRESSES) if (await ports.listens({ host, port })) throw inUse(port, host);
}

/** Listens on this computer's loopback, and returns a function that stops listening. */
export async function bindLoopback(port: number, accept: (socket: Socket) => void): Promise<() => void> {
  // macOS lets a loopback address be bound over a program that listens on every address.
  await refuseIfPortInUse(port);
  // The import is lazy because most listeners never forward a port.
  const { createServer } = await import("node:net");
  const servers: Server[] = [];
  const close = (): void => {
    for (const server of servers) server.close();
  };
  for (const host of ADDRESSES) {
    const server = createServer({ allowHalfOpen: true }, (socket) => accept(socket.setNoDelay()));
    try {
      await once(server.listen({ host, port, exclusive: true }), "listening");
      servers.push(server.on("error", () => {}));
    } catch (error) {
      const code = codeOf(error) ?? "";
      if (host === "::1" && NO_IPV6.includes(code)) continue;
      close();
      if (code === "EADDRINUSE") throw inUse(port, host);
      const cause = code === "EACCES" ? "only root may open a port so low" : messageOf(error);
      throw new OvviError("failed", `cannot open port ${port} on the listener's computer: ${cause}`);
    }
  }
  return close;
}

function inUse(port: number, host: string): OvviError {
  return new OvviError("failed", `port ${port} is in use on the listener's computer (${host})`);
}
