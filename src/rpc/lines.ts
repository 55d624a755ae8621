const NEWLINE = 0x0a;

/** Splits bytes into lines. Throws as soon as one passes `limit` bytes, so an endless line costs no more than that. */
export async function* readLines(chunks: AsyncIterable<Uint8Array>, limit: number): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let line = "";
  let size = 0;
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline === -1 ? chunk.length : newline;
      size += end - start;
      if (size > limit) throw new Error(`a line is longer than ${limit} bytes`);
      line += decoder.decode(chunk.subarray(start, end), { stream: newline === -1 });
      if (newline === -1) break;
      yield line;
      line = "";
      size = 0;
      start = end + 1;
    }
  }
}
