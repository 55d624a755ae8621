import type { WebSocket } from "ws";
import { Queue } from "../../async/queue.ts";
import type { Channel } from "../../rpc/frames.ts";

const BEAT_MS = 10_000;
/** A tunnel that died, or a laptop that closed its lid, sends no word of it. */
const SILENT_BEATS = 3;

/** Each message is one line. */
export function socketChannel(socket: WebSocket, beatMs = BEAT_MS): Channel {
  const lines = new Queue<string>();
  let silentBeats = 0;
  const beat = setInterval(() => (++silentBeats > SILENT_BEATS ? socket.terminate() : socket.ping()), beatMs);
  socket.on("pong", () => {
    silentBeats = 0;
  });
  socket.on("message", (data) => lines.push(String(data)));
  socket.on("error", (error) => lines.end(error));
  socket.on("close", () => {
    clearInterval(beat);
    lines.end();
  });
  return {
    lines,
    send: (line) => socket.send(line),
    close() {
      lines.end();
      socket.close();
    },
  };
}
