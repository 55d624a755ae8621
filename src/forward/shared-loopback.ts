import { pause } from "../async/abort.ts";
import type { Machine } from "../machine/machine.ts";
import { LOOPBACK_ADDRESS } from "./window-origin.ts";

const ANSWER_MS = 5000;
/** The machine's answer can arrive before this computer sees the machine's connection. */
const ARRIVAL_MS = 1000;

/**
 * Whether the machine's localhost is this computer's, as another account's is, or a container's on the host's network.
 * No reported fact shows this on every system, so the machine is asked to connect to an idle port on this computer.
 * The result is undefined while the machine is not connected.
 */
export async function sharesLoopback(machine: Machine): Promise<boolean | undefined> {
  if (!machine.remote) return true;
  const knock = Promise.withResolvers<boolean>();
  using door = Bun.listen({
    hostname: LOOPBACK_ADDRESS,
    port: 0,
    socket: {
      open(socket) {
        knock.resolve(true);
        socket.end();
      },
      data() {},
    },
  });
  try {
    const address = { host: LOOPBACK_ADDRESS, port: door.port } as const;
    if (!(await machine.ports.listens(address, AbortSignal.timeout(ANSWER_MS)))) return false;
  } catch {
    return undefined;
  }
  // Without the `await`, the port would close before it had taken the connection.
  return await Promise.race([knock.promise, pause(ARRIVAL_MS).then(() => false)]);
}
