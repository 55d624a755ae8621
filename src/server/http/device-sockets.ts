import type { WebSocket } from "ws";
import type { Admission } from "../../rpc/handshake.ts";
import type { Devices } from "../../store/devices.ts";
import type { Admitted } from "./admission.ts";

const WINDOWS_PER_DEVICE = 32;
const USE_NOTED_EVERY_MS = 60_000;

/** The authenticated sockets. A socket is closed when its device is revoked, changes scope, or has too many. */
export class DeviceSockets {
  /** The socket that has been silent the longest comes first. */
  private readonly open = new Set<Admitted>();

  constructor(private readonly devices: Devices) {}

  /** At the limit, the device's quietest socket goes. It may be dead, and refusing the new one would lock it out. */
  add(socket: WebSocket, admitted: Admitted): void {
    // A socket can close while its last message is unsealed, and then sends no event that would free its place.
    if (socket.readyState !== socket.OPEN) return void admitted.channel.close();
    const { id } = admitted.device;
    const [quietest, ...others] = [...this.open].filter(({ device }) => device.id === id);
    if (quietest && others.length + 1 >= WINDOWS_PER_DEVICE) this.dismiss(quietest, "crowded");
    this.open.add(admitted);
    const closed = new AbortController();
    socket.on("close", () => {
      closed.abort();
      this.open.delete(admitted);
    });
    this.devices.changes.listen(() => this.dismissIfFormer(admitted), closed.signal);
    let noted = 0;
    socket.on("message", () => {
      if (this.open.delete(admitted)) this.open.add(admitted);
      if (Math.abs(Date.now() - noted) < USE_NOTED_EVERY_MS) return;
      noted = Date.now();
      this.devices.markUsed(id, new Date(noted).toISOString());
    });
    // The device may have been revoked since the handshake looked it up.
    this.dismissIfFormer(admitted);
  }

  private dismissIfFormer(admitted: Admitted): void {
    const { id, scope } = admitted.device;
    const now = this.devices.withId(id);
    if (now?.scope !== scope) this.dismiss(admitted, now ? "pairedAnew" : "revoked");
  }

  private dismiss(admitted: Admitted, admission: Admission): void {
    if (this.open.delete(admitted)) admitted.dismiss(admission);
  }
}
