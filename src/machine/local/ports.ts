import { onAbort } from "../../async/abort.ts";
import { SocketStream } from "../../rpc/socket.ts";
import type { MachineApi } from "../contract.ts";
import { hostsOf, type LoopbackPort } from "../ports.ts";
import { carry } from "./carry.ts";

export const ports: MachineApi["ports"] = {
  carry,
  async listens(address) {
    const connection = await connectLoopback(address);
    connection?.close();
    return connection !== undefined;
  },
  async *connect(address, signal, input) {
    const connection = await connectLoopback(address);
    if (!connection) throw new Error(`nothing is listening on port ${address.port}`);
    const close = (): void => connection.close();
    const watching = onAbort(signal, close);
    if (input) send(input, connection).then(close, close);
    try {
      yield* connection;
    } finally {
      watching.cancel();
      close();
    }
  },
};

async function connectLoopback(address: LoopbackPort): Promise<SocketStream | undefined> {
  for (const hostname of hostsOf(address)) {
    const connection = await SocketStream.open({ hostname, port: address.port }).catch(() => undefined);
    if (connection) return connection;
  }
  return undefined;
}

async function send(input: AsyncIterable<Uint8Array>, connection: SocketStream): Promise<void> {
  for await (const bytes of input) await connection.write(bytes);
}
