import { inPieces } from "../../rpc/flow.ts";
import { RpcError } from "../../rpc/frames.ts";
import type { FolderListing, OnDisk } from "../../server/api/files.ts";
import type { ListenerLink } from "./link.ts";

export interface Contents {
  bytes: Uint8Array<ArrayBuffer>;
  /** The SHA-256 of the bytes, in hex. */
  hash: string;
  writable: boolean;
}

export async function readBytes(
  link: ListenerLink,
  file: OnDisk & { limit?: number },
  signal: AbortSignal,
): Promise<Contents> {
  const pieces: Uint8Array[] = [];
  for await (const item of link.stream("files.read", file, signal)) {
    if ("hash" in item) return { ...item, bytes: joined(pieces) };
    pieces.push(Uint8Array.fromBase64(item.base64));
  }
  throw new RpcError("closed", "the read was cancelled");
}

export function list(link: ListenerLink, folder: OnDisk, signal?: AbortSignal): Promise<FolderListing> {
  return link.call("files.list", folder, signal);
}

/** Returns the new hash. It fails as `changed` unless `over` is absent, the file's hash, or null for a missing file. */
export async function write(
  link: ListenerLink,
  file: OnDisk & { over?: string | null },
  bytes: Uint8Array,
  signal: AbortSignal,
): Promise<string> {
  for await (const hash of link.stream("files.write", file, signal, inPieces(bytes))) return hash;
  throw new RpcError("closed", "the write was cancelled");
}

/** Yields a version of the file or folder at once, and another at each change. */
export function watch(link: ListenerLink, onDisk: OnDisk, signal: AbortSignal): AsyncIterable<string> {
  return link.stream("files.watch", onDisk, signal);
}

function joined(pieces: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}
