import type { FileInfo } from "../../machine/files.ts";
import type { Machine } from "../../machine/machine.ts";
import { RpcError } from "../../rpc/frames.ts";
import type { Granted } from "./grants.ts";

/** Yields exactly the bytes from `start` up to `end`, or fails, because the response has promised that length. */
export async function* readSpan(
  machine: Machine,
  { path, start, end }: { path: string; start: number; end: number },
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  let left = end - start;
  for await (const bytes of machine.files.read({ path, limit: left, start, end }, signal)) {
    left -= bytes.length;
    if (left < 0) break;
    yield bytes;
  }
  if (left !== 0 && !signal.aborted) throw new RpcError("changed", `${path} changed while it was read`);
}

/** Serves the part of a file that a `Range` header names. Any header but one plain range gets the whole file. */
export function serveRange(
  machine: Machine,
  { real: path, size }: FileInfo,
  range: string | undefined,
  signal: AbortSignal,
): Granted {
  const [, first = "", last = ""] = /^bytes=(\d{0,15})-(\d{0,15})$/.exec(range ?? "") ?? [];
  const partial = first !== "" || last !== "";
  const start = first === "" && partial ? Math.max(0, size - Number(last)) : Number(first);
  const end = first === "" || last === "" ? size : Math.min(size, Number(last) + 1);
  if (partial && start >= end) return { status: 416, headers: { "Content-Range": `bytes */${size}` }, body: [] };
  const headers = { "Accept-Ranges": "bytes", "Content-Length": String(end - start) };
  const body = readSpan(machine, { path, start, end }, signal);
  if (!partial) return { headers, body };
  return { status: 206, headers: { ...headers, "Content-Range": `bytes ${start}-${end - 1}/${size}` }, body };
}
