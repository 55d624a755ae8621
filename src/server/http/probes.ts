import type { IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { WebSocketServer } from "ws";
import { onAbort } from "../../async/abort.ts";
import type { WindowOrigin } from "../../forward/window-origin.ts";
import { secret } from "../../rpc/handshake.ts";
import { checkAddress, Refusal } from "./guard.ts";
import type { Site } from "./site.ts";

const PREFIX = "/probe/";

/** Unguessable paths by which `doctor` learns that a proxy leads to this very listener. They give access to nothing. */
export class Probes implements Site {
  private readonly proofs = new Map<string, string>();
  private readonly sockets = new WebSocketServer({ noServer: true, maxPayload: 128 });

  constructor(private readonly originOf: (request: IncomingMessage) => WindowOrigin) {}

  /** Until `signal` aborts, a GET of `path` gives `proof` and the Host that arrived, and a WebSocket gives `proof`. */
  hold(signal: AbortSignal): { path: string; proof: string } {
    const [path, proof] = [PREFIX + secret(), secret()];
    this.proofs.set(path, proof);
    onAbort(signal, () => this.proofs.delete(path));
    return { path, proof };
  }

  any(): boolean {
    return this.proofs.size > 0;
  }

  claims({ url = "" }: IncomingMessage): boolean {
    return this.proofs.has(url);
  }

  async serve({ url = "", headers }: IncomingMessage, response: ServerResponse): Promise<void> {
    response.writeHead(200, { "Content-Type": "text/plain", "Cache-Control": "no-store" });
    response.end(`${this.proofs.get(url)} ${headers.host}`);
  }

  async upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    checkAddress(request, this.originOf(request));
    const proof = this.proofs.get(request.url ?? "");
    if (!proof) throw new Refusal(404, "there is no such socket");
    this.sockets.handleUpgrade(request, socket, head, (opened) => {
      opened.on("error", () => opened.terminate());
      opened.send(proof);
      opened.close();
    });
  }
}
