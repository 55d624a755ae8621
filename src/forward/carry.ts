import type { Socket } from "node:net";
import { onAbort } from "../async/abort.ts";
import type { Machine } from "../machine/machine.ts";
import { chunksOf, writeChunk } from "../rpc/tcp.ts";
import type { OtherPeople } from "./other-people.ts";

/** How long a new connection waits for a machine that is being redialled. */
const REDIAL_WAIT_MS = 10_000;

/**
 * Joins a connection to a machine's port, unless another person made it. A failure resets it, so that a cut reply does
 * not look complete.
 */
export async function joinToPort(
  socket: Socket,
  machine: Machine,
  port: number,
  others: OtherPeople,
  stop: AbortSignal,
): Promise<void> {
  const closed = new AbortController();
  const reset = (): void => void (socket.destroyed || socket.resetAndDestroy());
  const stopping = onAbort(stop, reset);
  socket.on("error", () => closed.abort());
  // After a clean close, the socket's last bytes may still be on their way to the machine.
  socket.on("close", () => socket.readableEnded || closed.abort());
  const signal = AbortSignal.any([closed.signal, stop]);
  try {
    if (await others.made(socket)) return reset();
    if (!(await machine.reachable(AbortSignal.any([signal, AbortSignal.timeout(REDIAL_WAIT_MS)])))) return reset();
    for await (const bytes of machine.ports.carry({ host: "localhost", port }, signal, chunksOf(socket))) {
      if (bytes) await writeChunk(socket, bytes);
      else socket.end();
    }
    socket.destroySoon();
  } catch {
    reset();
  } finally {
    stopping.cancel();
  }
}
