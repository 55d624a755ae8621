import type { Socket } from "node:net";
import { bytePieces } from "./flow.ts";

/** Yields a socket's bytes in pieces that suit a stream. The socket stays open for writing when they end. */
export async function* chunksOf(socket: Socket): AsyncGenerator<Uint8Array> {
  for await (const chunk of socket.iterator({ destroyOnReturn: false })) yield* bytePieces(chunk);
}

/** Resolves once the system has taken the bytes. */
export function writeChunk(socket: Socket, bytes: Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => socket.write(bytes, (error) => (error ? reject(error) : resolve())));
}
