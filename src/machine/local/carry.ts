import { once } from "node:events";
import type { Socket } from "node:net";
import { onAbort } from "../../async/abort.ts";
import { chunksOf, writeChunk } from "../../rpc/tcp.ts";
import { hostsOf, type LoopbackPort } from "../ports.ts";

export async function* carry(
  address: LoopbackPort,
  signal: AbortSignal,
  input?: AsyncIterable<Uint8Array>,
): AsyncGenerator<Uint8Array | null> {
  const socket = await connectLoopback(address);
  // A TCP reset keeps the server from mistaking a truncated request for a whole one.
  const reset = (): void => void (socket.destroyed || socket.resetAndDestroy());
  const watching = onAbort(signal, reset);
  const sent = send(input ?? [], socket).catch(reset);
  try {
    yield* chunksOf(socket);
    yield null;
    await sent;
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    watching.cancel();
    socket.destroy();
  }
}

async function connectLoopback(address: LoopbackPort): Promise<Socket> {
  // The import is lazy because most relays never need this module in memory.
  const { connect } = await import("node:net");
  for (const host of hostsOf(address)) {
    const socket = connect({ host, port: address.port, allowHalfOpen: true }).on("error", () => {});
    try {
      await once(socket, "connect");
      return socket.setNoDelay();
    } catch {
      socket.destroy();
    }
  }
  throw new Error(`nothing is listening on port ${address.port}`);
}

async function send(input: AsyncIterable<Uint8Array> | Uint8Array[], socket: Socket): Promise<void> {
  for await (const bytes of input) await writeChunk(socket, bytes);
  socket.end();
}
