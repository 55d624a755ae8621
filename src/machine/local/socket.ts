import { onAbort } from "../../async/abort.ts";
import { SocketStream } from "../../rpc/socket.ts";

export async function* exchange(
  { path, greeting }: { path: string; greeting: Uint8Array },
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  const connection = await SocketStream.open({ unix: path }, greeting);
  const watching = onAbort(signal, () => connection.close());
  try {
    yield* connection;
  } finally {
    watching.cancel();
    connection.close();
  }
}
