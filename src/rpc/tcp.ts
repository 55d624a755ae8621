import type { Socket } from "node:net";
import { bytePieces } from "./flow.ts";

/** What a socket receives, in pieces that suit a stream. Its end leaves the other direction open. */
export async function* chunksOf(socket: Socket): AsyncGenerator<Uint8Array> {
  for await (const chunk of socket.iterator({ destroyOnReturn: false })) yield* bytePieces(chunk);
}

/** Resolves once the system has taken the bytes. */
export function writeChunk(socket: Socket, bytes: Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => socket.write(bytes, (error) => (error ? reject(error) : resolve())));
}
