import type { Socket, SocketHandler } from "bun";
import { Changes } from "../async/changes.ts";
import { Queue } from "../async/queue.ts";
import { type Channel, MAX_LINE_BYTES } from "./frames.ts";
import { readLines } from "./lines.ts";

/** How many chunks may wait for the reader before the socket is paused. */
const HIGH_WATER = 4;

export type Address = { unix: string } | { hostname: string; port: number };

/** A connected socket, with back pressure both ways. */
export class SocketStream implements AsyncIterable<Uint8Array> {
  static readonly handlers: SocketHandler<SocketStream> = {
    data: (socket, chunk) => socket.data.arrive(chunk),
    drain: (socket) => socket.data.flush(),
    close: (socket) => socket.data.end(),
    error: (socket, error) => socket.data.end(error),
  };

  private readonly chunks = new Queue<Uint8Array>();
  private readonly drained = new Changes();
  private unsent: Uint8Array[] = [];
  private ended = false;

  private constructor(private readonly socket: Socket<SocketStream>) {
    socket.data = this;
  }

  /** `greeting` is written from the connect callback, the earliest moment there is. */
  static open(address: Address, greeting?: Uint8Array): Promise<SocketStream> {
    return new Promise((resolve, reject) => {
      const open = (socket: Socket<SocketStream>): void => {
        const connection = new SocketStream(socket);
        if (greeting) void connection.write(greeting);
        resolve(connection);
      };
      const socket = { ...SocketStream.handlers, open };
      ("unix" in address ? Bun.connect({ ...address, socket }) : Bun.connect({ ...address, socket })).catch(reject);
    });
  }

  static listen(path: string, accept: (connection: SocketStream) => void): { stop(force: boolean): void } {
    const open = (socket: Socket<SocketStream>): void => accept(new SocketStream(socket));
    return Bun.listen({ unix: path, socket: { ...SocketStream.handlers, open } });
  }

  /** Resolves once the system has taken the bytes. */
  async write(bytes: Uint8Array): Promise<void> {
    if (this.ended) return;
    if (this.unsent.push(bytes) === 1) this.flush();
    while (this.unsent.length > 0) await this.drained.next();
  }

  close(): void {
    this.socket.close();
    this.end();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Uint8Array> {
    for await (const chunk of this.chunks) {
      if (this.chunks.length === HIGH_WATER - 1) this.socket.resume();
      yield chunk;
    }
  }

  channel(): Channel {
    return {
      lines: readLines(this, MAX_LINE_BYTES),
      send: (line) => void this.write(Buffer.from(`${line}\n`)),
      close: () => this.close(),
    };
  }

  private arrive(chunk: Uint8Array): void {
    this.chunks.push(chunk);
    if (this.chunks.length >= HIGH_WATER) this.socket.pause();
  }

  private flush(): void {
    for (let bytes = this.unsent[0]; bytes; bytes = this.unsent[0]) {
      const written = Math.max(0, this.socket.write(bytes));
      if (written < bytes.length) {
        this.unsent[0] = bytes.subarray(written);
        return;
      }
      this.unsent.shift();
    }
    this.drained.announce();
  }

  private end(error?: Error): void {
    this.ended = true;
    this.unsent = [];
    this.drained.announce();
    this.chunks.end(error);
  }
}
