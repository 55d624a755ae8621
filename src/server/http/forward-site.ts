import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { pipeline } from "node:stream/promises";
import { onAbort } from "../../async/abort.ts";
import type { Forward } from "../../forward/forward.ts";
import type { ForwardedPorts } from "../../forward/forwarded-ports.ts";
import { ECHO_PATH, Forwards } from "../../forward/forwards.ts";
import { loopbackOf } from "../../forward/loopback.ts";
import { forwardHost, type WindowOrigin } from "../../forward/window-origin.ts";
import { messageOf } from "../../protocol/errors.ts";
import { secret } from "../../rpc/handshake.ts";
import type { ServerContext } from "../context.ts";
import { Refusal } from "./guard.ts";
import type { Site } from "./site.ts";

/** Each connection is an open call on a machine's link, which has other work too. */
const MAX_CONNECTIONS = 512;

export function openForwards(origin: WindowOrigin, { store, sessionIndex }: ServerContext): Forwards {
  return new Forwards(origin, {
    key: () => store.chosenOnce("forwards.key", secret),
    machine(id) {
      const machine = sessionIndex.sessionsOf(id)?.machine;
      if (!machine) throw new Refusal(502, "its machine is not connected");
      return machine;
    },
  });
}

/** Passes each request for a forward's name on to that forward's server. */
export class ForwardSite implements Site {
  private readonly connections = new Set<AbortController>();

  constructor(
    private readonly forwards: Forwards,
    private readonly ports: ForwardedPorts,
  ) {}

  claims({ headers }: IncomingMessage): boolean {
    return headers.host?.endsWith(forwardHost(this.forwards.origin, "")) ?? false;
  }

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { forward, signal } = this.admit(request, response);
    const { method = "GET", url = "/", headers } = request;
    if (url === ECHO_PATH) return void response.writeHead(204, { "Cache-Control": "no-store" }).end();
    const destination = headers["sec-fetch-dest"];
    if (destination === "document") forward.inTab = true;
    let reply: IncomingMessage;
    try {
      [reply] = await once(request.pipe(forward.request(method, url, headers, signal)), "response", { signal });
    } catch (error) {
      if (destination === "iframe" && !signal.aborted) forward.misses++;
      const cause = `${forward.route.inner.host} gave no answer: ${messageOf(error)}`;
      return send502(response, cause, method === "GET" ? { Refresh: "2" } : {});
    }
    const target = forward.redirectOf(reply.headers);
    const redirects = Math.floor((reply.statusCode ?? 0) / 100) === 3;
    if (redirects && target && this.strays(forward, target))
      return send502(response, `This leads to ${target.href}, which needs a card of its own or a forward of its port.`);
    if (reply.headers["set-cookie"]) forward.setsCookies = true;
    response.writeHead(reply.statusCode ?? 502, forward.outward(reply.headers)).flushHeaders();
    await pipeline(reply, response);
  }

  async upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const { forward, signal } = this.admit(request, socket);
    const { method, url, headers } = request;
    const sent = Object.entries({ ...forward.inward(headers), connection: "Upgrade", upgrade: headers.upgrade });
    const lines = [`${method} ${url} HTTP/1.1`, ...sent.map(([name, value]) => `${name}: ${value}`)];
    const connection = forward.connect(signal);
    connection.write(Buffer.concat([Buffer.from(`${lines.join("\r\n")}\r\n\r\n`, "latin1"), head]));
    connection.on("error", () => socket.destroy());
    socket.pipe(connection).pipe(socket);
  }

  close(): void {
    for (const connection of this.connections) connection.abort();
  }

  /** Whether `target` means the forward's machine, but would lead the browser to its own computer. */
  private strays(forward: Forward, target: URL): boolean {
    const address = loopbackOf(target);
    if (!address || forward.serves(target)) return false;
    const { id, remote } = forward.route.machine();
    return remote && !this.ports.leadsTo(id, address.port);
  }

  /** The signal aborts when the browser's end closes. */
  private admit({ headers }: IncomingMessage, end: Duplex | ServerResponse): { forward: Forward; signal: AbortSignal } {
    const forward = this.forwards.find(headers.host ?? "");
    if (!forward) throw new Refusal(403, "nothing is forwarded under that name; show its card in the window");
    if (this.connections.size >= MAX_CONNECTIONS) {
      throw new Refusal(503, `${MAX_CONNECTIONS} connections are forwarded already`);
    }
    const over = new AbortController();
    this.connections.add(over);
    end.on("close", () => over.abort());
    onAbort(over.signal, () => {
      this.connections.delete(over);
      if (!end.writableFinished) end.destroy();
    });
    forward.hold(over.signal);
    return { forward, signal: over.signal };
  }
}

/** Sends a 502 and not a `Refusal`, which is journalled, since a page retries each second while its server restarts. */
function send502(response: ServerResponse, text: string, headers: Record<string, string> = {}): void {
  const plain = { "Content-Type": "text/plain; charset=utf-8", "X-Content-Type-Options": "nosniff" };
  response.writeHead(502, { ...plain, "Cache-Control": "no-store", ...headers }).end(`${text}\n`);
}
