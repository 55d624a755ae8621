import { Changes } from "../async/changes.ts";
import { Queue } from "../async/queue.ts";
import { type Channel, encodeFrame, type FrameId, MAX_LINE_BYTES, RpcError } from "./frames.ts";
import { LEAD_BYTES, Lead, LONGEST_LEAD_BYTES } from "./lead.ts";

/** Each acknowledgement wakes every process on the way, so a stream that would send them this often sends fewer. */
const FAST_MS = 5;

/** One end of a stream. It sends items while it has credit, and gives credit back as it reads the items that arrive. */
export class Flow {
  private readonly arrived = new Queue<{ item: unknown; size: number }>();
  private readonly credit = new Changes();
  private readonly longestLead: number;
  private readonly lead: Lead;
  private receivedUnread = 0;

  constructor(
    private readonly id: FrameId,
    private readonly channel: Channel,
  ) {
    this.longestLead = channel.sendRaw ? LONGEST_LEAD_BYTES : LEAD_BYTES;
    this.lead = new Lead(this.longestLead);
  }

  async sendAll(items: AsyncIterable<unknown>, signal: AbortSignal): Promise<void> {
    for await (const item of items) {
      if (signal.aborted) return;
      this.lead.send(this.send(item), performance.now());
      while (this.lead.isFull && !signal.aborted) await this.credit.next(signal);
      if (signal.aborted) return;
    }
  }

  receive(frame: { item: unknown } | { ack: number }, size: number): void {
    if ("ack" in frame) {
      this.lead.acknowledge(frame.ack, performance.now());
      this.credit.announce();
    } else {
      // The last item may begin within the lead and end past it, and raw bytes come in parts.
      const room = this.longestLead + (this.channel.sendRaw ? MAX_LINE_BYTES : 0);
      if (this.receivedUnread >= room) throw new RpcError("bad_frame", "the other side ignores flow control");
      this.receivedUnread += size;
      this.arrived.push({ item: frame.item, size });
    }
  }

  end(error?: unknown): void {
    this.arrived.end(error);
  }

  async *items(): AsyncGenerator<unknown> {
    let read = 0;
    let acknowledgedAt = 0;
    for await (const { item, size } of this.arrived) {
      read += size;
      const isFast = this.channel.sendRaw && performance.now() - acknowledgedAt < FAST_MS;
      if (read >= (isFast ? LEAD_BYTES : LEAD_BYTES / 4)) {
        acknowledgedAt = performance.now();
        this.channel.send(encodeFrame({ id: this.id, ack: read }));
        this.receivedUnread -= read;
        read = 0;
      }
      yield item;
    }
  }

  /** Returns the size that the other end will acknowledge. */
  private send(item: unknown): number {
    if (this.channel.sendRaw && item instanceof Uint8Array && item.length > 0 && item.length <= MAX_LINE_BYTES) {
      this.channel.sendRaw(this.id, item);
      return item.length;
    }
    const line = encodeFrame({ id: this.id, item: item ?? null });
    this.channel.send(line);
    return line.length;
  }
}

/** Splits bytes into pieces that suit a stream. */
export function* bytePieces(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += LEAD_BYTES / 2) yield bytes.subarray(at, at + LEAD_BYTES / 2);
}

/** Turns bytes into a stream's input. */
export async function* inPieces(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  yield* bytePieces(bytes);
}

/** Splits text into pieces that suit a stream. A piece can end inside a character, so join them before use. */
export function* textPieces(text: string): Generator<string> {
  for (let at = 0; at < text.length; at += LEAD_BYTES / 4) yield text.slice(at, at + LEAD_BYTES / 4);
}
