import { randomBytes } from "node:crypto";
import { connect } from "node:net";
import { messageOf } from "../../src/protocol/errors.ts";
import type { Ledger } from "./ledger.ts";
import { type Step, tokenOf } from "./plan.ts";
import type { Viewer } from "./viewer.ts";
import { type Forward, isFree, type Site, type World } from "./world.ts";

/** The larger ones take many of a link's messages. */
const SIZES = [1, 1000, 20_000, 100_000, 1_000_000];
/** A reply of which nothing comes for this long has failed, and needs a fault to explain it. */
const SILENCE_MS = 20_000;

/** Sends bytes through the forwards, to servers that say where they are and send the bytes back. */
export class Traffic {
  constructor(
    private readonly world: World,
    private readonly ledger: Ledger,
  ) {}

  /** The person's click opens each forward, once. It must then outlast every fault. */
  async open(viewers: readonly Viewer[]): Promise<void> {
    const opening = this.world.forwards.map(({ listener, site, port }) => {
      const viewer = viewers.find(({ name }) => name === listener) as Viewer;
      return viewer.connected().api.ports.open({ machine: viewer.machine(site), ports: [port] });
    });
    await Promise.all(opening);
  }

  send(step: Step, site: Site, viewer: Viewer): Promise<void> {
    const forward = this.world.forwards.find((one) => one.listener === viewer.name && one.site === site.name);
    return this.echo(tokenOf(step), forward as Forward, SIZES[step.index % SIZES.length] as number);
  }

  async checkPorts(): Promise<void> {
    for (const forward of this.world.forwards) {
      await this.echo("the last call", forward, Math.max(...SIZES)).catch((error: unknown) =>
        this.ledger.find("a forward's bytes wrong", `${JSON.stringify(forward)} carries nothing: ${messageOf(error)}`),
      );
    }
    for (const port of this.world.refusedPorts)
      if (!isFree(port)) this.ledger.find("an allow that nobody gave", `port ${port} is forwarded`);
  }

  /** A fault may cut the reply short, but what has come of it must be right. */
  private async echo(token: string, { listener, site, port }: Forward, size: number): Promise<void> {
    const sent = randomBytes(size);
    const expected = Buffer.concat([Buffer.from(`${site} ${port}\n`), sent]);
    const socket = connect({ port, host: "127.0.0.1", allowHalfOpen: true });
    const timer = setTimeout(() => socket.destroy(new Error("the reply stands still")), SILENCE_MS);
    let length = 0;
    try {
      socket.end(sent);
      for await (const piece of socket as AsyncIterable<Buffer>) {
        if (!piece.equals(expected.subarray(length, length + piece.length))) {
          const start = JSON.stringify(piece.toString("latin1", 0, 12));
          const detail = `${token}, to ${site} ${port} by ${listener}: the bytes from ${length} on, ${start}…, differ`;
          return this.ledger.find("a forward's bytes wrong", detail);
        }
        length += piece.length;
        timer.refresh();
      }
    } finally {
      clearTimeout(timer);
      socket.destroy();
    }
    if (length < expected.length)
      throw new Error(`the reply ended cleanly after ${length} of ${expected.length} bytes`);
    this.ledger.add("carried", token, size);
  }
}
