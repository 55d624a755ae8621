import * as v from "valibot";

/** A line has room for a request with its 1 MiB of input, in base64, several times over. */
export const MAX_LINE_BYTES = 4 * 1024 * 1024;

/** Anything that carries lines both ways: stdio, a socket, a WebSocket. */
export interface Channel {
  lines: AsyncIterable<string | RawItem>;
  send(line: string): void;
  /** Sends a stream's bytes as they are, and not as base64. The other end may get them in several parts. */
  sendRaw?(id: FrameId, bytes: Uint8Array): void;
  close(): void;
}

export interface RawItem {
  id: FrameId;
  item: Uint8Array;
}

export class RpcError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

const id = v.union([v.number(), v.pipe(v.string(), v.maxLength(128))]);
const ack = v.pipe(v.number(), v.minValue(0));

/** The frames that either end of a stream sends: an item, or an acknowledgement of how many bytes it has read. */
const flowFrames = [v.strictObject({ id, item: v.unknown() }), v.strictObject({ id, ack })] as const;

// Items come first, since each shape that is tried in vain words an error, and a key's echo waits for that.
export const CallerFrame = v.union([
  ...flowFrames,
  v.object({ id, method: v.string(), params: v.optional(v.unknown(), {}) }),
  v.strictObject({ id, end: v.literal(true) }),
  v.strictObject({ id, cancel: v.literal(true) }),
]);

export const ServerFrame = v.union([
  ...flowFrames,
  v.object({ id, ok: v.literal(true), result: v.optional(v.unknown()) }),
  v.object({ id, ok: v.literal(false), error: v.object({ code: v.string(), message: v.string() }) }),
]);

export type FrameId = v.InferOutput<typeof id>;

export function encodeFrame(frame: object): string {
  const line = JSON.stringify(frame, (_key, value: unknown) =>
    typeof value === "object" && value !== null ? withBase64(value) : value,
  );
  // UTF-8 needs at most three bytes for each UTF-16 unit, so most lines need no counting.
  if (line.length * 3 > MAX_LINE_BYTES && new TextEncoder().encode(line).length > MAX_LINE_BYTES) {
    throw new RpcError("too_large", `the message is larger than ${MAX_LINE_BYTES} bytes`);
  }
  return line;
}

/** Converts bytes from their parent, because `Buffer#toJSON` would build an array before a replacer saw them. */
function withBase64(record: object): object {
  if (Array.isArray(record)) return record.map((value) => (value instanceof Uint8Array ? value.toBase64() : value));
  let copy: Record<string, unknown> | undefined;
  for (const [key, value] of Object.entries(record)) {
    if (!(value instanceof Uint8Array)) continue;
    copy ??= { ...record };
    copy[key] = value.toBase64();
  }
  return copy ?? record;
}

export function decodeFrame<Schema extends v.GenericSchema>(
  schema: Schema,
  line: string | RawItem,
): v.InferOutput<Schema> | RawItem {
  if (typeof line !== "string") return line;
  try {
    return v.parse(schema, JSON.parse(line));
  } catch {
    throw new RpcError("bad_frame", `the other side sent something unexpected: ${JSON.stringify(line.slice(0, 80))}`);
  }
}

export function sizeOf(line: string | RawItem): number {
  return typeof line === "string" ? line.length : line.item.length;
}
