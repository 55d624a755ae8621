import type { Channel } from "./frames.ts";

/** A channel over two pipes. A reader that has gone shows as the end of `lines`, so a failed write is not news. */
export function pipeChannel(lines: AsyncIterable<string>, sink: Bun.FileSink, close: () => void): Channel {
  return { lines, close, send: (line) => void writeTo(sink, `${line}\n`).catch(() => {}) };
}

/** Resolves once the pipe has taken the data. */
export async function writeTo(sink: Bun.FileSink, data: string | Uint8Array): Promise<void> {
  await Promise.all([sink.write(data), sink.flush()]);
}
