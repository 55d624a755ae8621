const NEWLINE = 0x0a;

/** Binary data that follows a line. The data is passed on in parts, as it arrives. */
export interface Body<Part> {
  length: number;
  part(bytes: Uint8Array): Part;
}

/**
 * Splits bytes into lines. Throws as soon as one passes `limit` bytes, so an endless line costs no more than that.
 * A line for which `bodyAfter` gives a body is replaced by the parts of that body.
 */
export async function* readLines<Part = never>(
  chunks: AsyncIterable<Uint8Array>,
  limit: number,
  bodyAfter?: (line: string) => Body<Part> | undefined,
): AsyncGenerator<string | Part> {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let line = "";
  let size = 0;
  let body: Body<Part> | undefined;
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; ) {
      if (body && body.length > 0) {
        const bytes = chunk.subarray(start, start + body.length);
        body.length -= bytes.length;
        start += bytes.length;
        yield body.part(bytes);
        continue;
      }
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline === -1 ? chunk.length : newline;
      size += end - start;
      if (size > limit) throw new Error(`a line is longer than ${limit} bytes`);
      line += decoder.decode(chunk.subarray(start, end), { stream: newline === -1 });
      if (newline === -1) break;
      body = bodyAfter?.(line);
      if (!body) yield line;
      line = "";
      size = 0;
      start = end + 1;
    }
  }
}
