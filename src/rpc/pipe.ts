import { type Channel, MAX_LINE_BYTES, type RawItem } from "./frames.ts";
import { type Body, readLines } from "./lines.ts";

const RAW_HEADER = /^\{"id":(\d{1,15}),"raw":([1-9]\d{0,6})\}$/;

/** Reads a pipe's lines, and the raw bytes that a header line announces. */
export function readPipe(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string | RawItem> {
  return readLines(chunks, MAX_LINE_BYTES, (line): Body<RawItem> | undefined => {
    const [, id, length] = RAW_HEADER.exec(line) ?? [];
    return length ? { length: Number(length), part: (item) => ({ id: Number(id), item }) } : undefined;
  });
}

/** Makes a channel over two pipes. A failed write is ignored, because a lost peer also shows as the end of `lines`. */
export function pipeChannel(lines: Channel["lines"], sink: Bun.FileSink, close: () => void): Channel {
  const unsent: (string | Uint8Array)[][] = [];
  // Messages go one at a time, because a sink frees its buffer only when empty, which a long stream would prevent.
  async function write(...message: (string | Uint8Array)[]): Promise<void> {
    if (unsent.push(message) > 1) return;
    for (let next = unsent[0]; next; next = unsent[0]) {
      await writeTo(sink, ...next).catch(() => {});
      unsent.shift();
    }
  }
  return {
    lines,
    close,
    send: (line) => void write(`${line}\n`),
    sendRaw: (id, bytes) => void write(`${JSON.stringify({ id, raw: bytes.length })}\n`, bytes),
  };
}

/** Resolves once the pipe has taken the data. */
export async function writeTo(sink: Bun.FileSink, ...data: (string | Uint8Array)[]): Promise<void> {
  // On a broken pipe one write can reject and a later step throw, which would leave that rejection unhandled.
  await Promise.all([...data.map(async (part) => sink.write(part)), Promise.try(() => sink.flush())]);
}
