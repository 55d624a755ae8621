import type { WebSocket } from "ws";
import type { Channel } from "../../rpc/frames.ts";
import type { Device, Devices } from "../../store/devices.ts";
import { socketChannel } from "./socket.ts";

/** Close codes, which tell a page what it could not learn once the port is closed. */
const [REVOKED, PAIRED_ANEW] = [4401, 4409];
const USE_NOTED_EVERY_MS = 60_000;

/** A channel that ends when its device is revoked or changes scope, even if the other end ignores the close. */
export function deviceChannel(socket: WebSocket, { id, scope }: Device, devices: Devices): Channel {
  const channel = socketChannel(socket);
  const open = new AbortController();
  socket.on("close", () => open.abort());
  devices.changes.listen(() => {
    const now = devices.all().find((device) => device.id === id);
    if (now?.scope === scope) return;
    open.abort();
    socket.close(now ? PAIRED_ANEW : REVOKED);
    channel.close();
  }, open.signal);
  let noted = 0;
  socket.on("message", () => {
    if (Math.abs(Date.now() - noted) < USE_NOTED_EVERY_MS) return;
    noted = Date.now();
    try {
      devices.markUsed(id, new Date(noted).toISOString());
    } catch {
      // A full disk must not cost the person their window.
    }
  });
  return channel;
}
