import type { IncomingMessage, ServerResponse } from "node:http";
import type { WebSocket } from "ws";
import { encodeFrame } from "../../rpc/frames.ts";

/**
 * A page of 0.2.0 sends its credential to whatever has the port, and a phone keeps that page in its cache for a year.
 * Such a page gets no access. The listener only makes it reload.
 */
export function isOutdatedPage({ method, url, headers }: IncomingMessage): boolean {
  if (method === "POST") return url === "/pair" || url === "/check";
  return headers["sec-websocket-protocol"]?.startsWith("ovvi.1,") === true;
}

/** The page reloads once it hears of another build, unless it holds unsent text. */
export function tellBuild(socket: WebSocket, build: string): void {
  socket.on("error", () => socket.terminate());
  socket.on("message", (data) => {
    const id = /^\{"id":(\d+),"method":"window\.world"/.exec(String(data))?.[1];
    if (id) socket.send(encodeFrame({ id: Number(id), item: { build } }));
  });
}

/**
 * An empty reply to `/check` makes the page try its socket again. A page that is not paired opens no socket, so its
 * cache is cleared for the next load.
 */
export function answerOutdatedPage({ url }: IncomingMessage, response: ServerResponse): void {
  if (url === "/check") response.writeHead(200).end();
  else response.writeHead(410, { "Clear-Site-Data": '"cache"' }).end();
}
