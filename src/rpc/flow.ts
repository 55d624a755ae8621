import { Changes } from "../async/changes.ts";
import { Queue } from "../async/queue.ts";
import { type Channel, encodeFrame, type FrameId, RpcError } from "./frames.ts";

/** How much one stream may send ahead of its reader. It bounds memory, and what a call can be stuck behind. */
export const WINDOW_BYTES = 256 * 1024;

/** One end of a stream: items out against credit, items in with credit given back as they are read. */
export class Flow {
  private readonly arrived = new Queue<{ item: unknown; size: number }>();
  private readonly credit = new Changes();
  private sentUnread = 0;
  private receivedUnread = 0;

  constructor(
    private readonly id: FrameId,
    private readonly channel: Channel,
  ) {}

  async sendAll(items: AsyncIterable<unknown>, signal: AbortSignal): Promise<void> {
    for await (const item of items) {
      if (signal.aborted) return;
      const line = encodeFrame({ id: this.id, item: item ?? null });
      this.sentUnread += line.length;
      this.channel.send(line);
      while (this.sentUnread >= WINDOW_BYTES && !signal.aborted) await this.credit.next(signal);
      if (signal.aborted) return;
    }
  }

  receive(frame: { item: unknown } | { ack: number }, size: number): void {
    if ("ack" in frame) {
      this.sentUnread = Math.max(0, this.sentUnread - frame.ack);
      this.credit.announce();
    } else {
      if (this.receivedUnread >= WINDOW_BYTES) throw new RpcError("bad_frame", "the other side ignores flow control");
      this.receivedUnread += size;
      this.arrived.push({ item: frame.item, size });
    }
  }

  end(error?: unknown): void {
    this.arrived.end(error);
  }

  async *items(): AsyncGenerator<unknown> {
    let read = 0;
    for await (const { item, size } of this.arrived) {
      read += size;
      if (read >= WINDOW_BYTES / 4) {
        this.channel.send(encodeFrame({ id: this.id, ack: read }));
        this.receivedUnread -= read;
        read = 0;
      }
      yield item;
    }
  }
}

/** Bytes in pieces that suit a stream. */
export function* piecesOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += WINDOW_BYTES / 2) yield bytes.subarray(at, at + WINDOW_BYTES / 2);
}

/** Bytes as a stream's input. */
export async function* inPieces(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  yield* piecesOf(bytes);
}

/** Text in pieces that suit a stream. A piece can end inside a character, so only the whole is of use. */
export function* textPieces(text: string): Generator<string> {
  for (let at = 0; at < text.length; at += WINDOW_BYTES / 4) yield text.slice(at, at + WINDOW_BYTES / 4);
}
