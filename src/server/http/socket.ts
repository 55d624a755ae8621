import type { WebSocket } from "ws";
import { Queue } from "../../async/queue.ts";
import type { Wire } from "../../rpc/sealed.ts";

const BEAT_MS = 10_000;
/** A socket is dropped after this many unanswered pings, since a dead tunnel or a sleeping laptop sends no close. */
const SILENT_BEATS = 3;

export function socketWire(socket: WebSocket, beatMs = BEAT_MS): Wire {
  const messages = new Queue<Uint8Array<ArrayBuffer>>();
  let silentBeats = 0;
  const beat = setInterval(() => (++silentBeats > SILENT_BEATS ? socket.terminate() : socket.ping()), beatMs);
  socket.on("pong", () => {
    silentBeats = 0;
  });
  socket.on("message", (data: Buffer<ArrayBuffer>) => messages.push(data));
  socket.on("error", (error) => messages.end(error));
  socket.on("close", () => {
    clearInterval(beat);
    messages.end();
  });
  return {
    messages,
    send: (message) => socket.send(message),
    close() {
      messages.end();
      socket.close();
    },
  };
}
