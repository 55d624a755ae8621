import { createHmac } from "node:crypto";
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { pipeline } from "node:stream/promises";
import { onAbort } from "../async/abort.ts";
import type { Machine } from "../machine/machine.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import type { ServerContext } from "../server/context.ts";
import { Refusal } from "../server/http/guard.ts";
import { secret } from "../server/http/pairing.ts";
import type { Site } from "../server/http/site.ts";
import { Forward } from "./forward.ts";
import { loopbackOf } from "./loopback.ts";

/** Each is an open call on a link, which has other work too. */
const MAX_CONNECTIONS = 512;
const KEY_SETTING = "forwards.key";

/** The one path that is not passed on. The page asks for it to learn whether its browser finds the name. */
export const ECHO_PATH = "/.ovvi/echo";

/** Serves a machine's `localhost:<n>` as `<random>.localhost:<port>`. */
export class Forwards implements Site {
  private readonly byHost = new Map<string, Forward>();
  private readonly connections = new Set<AbortController>();

  constructor(
    readonly port: number,
    private readonly context: Pick<ServerContext, "sessionIndex" | "store">,
  ) {}

  /** Undefined for an address that is not on a machine's loopback. */
  hold(machine: string, url: URL, signal: AbortSignal): Forward | undefined {
    const address = loopbackOf(url);
    if (!address) return undefined;
    // On any machine, since an `ssh -L` or a shared network leads from there to here.
    if (address.port === this.port) throw new OvviError("bad_argument", `port ${this.port} is the window's own`);
    const host = `${this.nameOf(machine, url.origin)}.localhost:${this.port}`;
    const route = { inner: new URL(url.origin), outer: `http://${host}`, address, machine: () => this.reach(machine) };
    const forward = this.byHost.get(host) ?? new Forward(route, () => this.byHost.delete(host));
    this.byHost.set(host, forward);
    forward.hold(signal);
    return forward;
  }

  claims({ headers }: IncomingMessage): boolean {
    return headers.host?.endsWith(`.localhost:${this.port}`) ?? false;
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
      return explain(response, cause, method === "GET" ? { Refresh: "2" } : {});
    }
    const target = forward.redirectOf(reply.headers);
    const redirects = Math.floor((reply.statusCode ?? 0) / 100) === 3;
    if (redirects && target && loopbackOf(target) && !forward.serves(target) && forward.route.machine().remote) {
      // The browser would look for it on its own computer.
      return explain(response, `This leads to ${target.href}, which needs a card of its own.`);
    }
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

  /** The signal aborts when the browser's end closes. */
  private admit({ headers }: IncomingMessage, end: Duplex | ServerResponse): { forward: Forward; signal: AbortSignal } {
    const forward = this.byHost.get(headers.host ?? "");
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

  /** The same after a restart, so that a page keeps its origin and its storage. */
  private nameOf(machine: string, origin: string): string {
    const key = this.context.store.chosenOnce(KEY_SETTING, secret);
    return createHmac("sha256", key).update(`${machine} ${origin}`).digest("hex").slice(0, 32);
  }

  private reach(id: string): Machine {
    const machine = this.context.sessionIndex.sessionsOf(id)?.machine;
    if (!machine) throw new Refusal(502, "its machine is not connected");
    return machine;
  }
}

/** Not a refusal, which is journalled: a page knocks every second while its server restarts. */
function explain(response: ServerResponse, text: string, headers: Record<string, string> = {}): void {
  const plain = { "Content-Type": "text/plain; charset=utf-8", "X-Content-Type-Options": "nosniff" };
  response.writeHead(502, { ...plain, "Cache-Control": "no-store", ...headers }).end(`${text}\n`);
}
