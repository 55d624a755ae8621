import type { IncomingMessage, ServerResponse } from "node:http";
import { onAbort } from "../../async/abort.ts";
import type { WindowOrigin } from "../../forward/window-origin.ts";
import { bytePieces } from "../../rpc/flow.ts";
import { secret } from "../../rpc/handshake.ts";
import { checkAddress, Refusal } from "../http/guard.ts";
import type { Site } from "../http/site.ts";
import { collectingGarbage } from "./collecting.ts";

const PREFIX = "/upload/";

interface AwaitedUpload {
  arrive(body: AsyncIterable<Uint8Array>): void;
  /** Aborts once the grant's holder is done with the body. */
  signal: AbortSignal;
}

export interface UploadGrant {
  /** A path from the root of the page's own origin. */
  address: string;
  /** Resolves to undefined if the grant ends unused. */
  body: Promise<AsyncIterable<Uint8Array> | undefined>;
}

/** Unguessable addresses that each take one request's body. The grant's holder tells the page how the upload went. */
export class UploadGrants implements Site {
  private readonly waiting = new Map<string, AwaitedUpload>();

  constructor(private readonly origin: WindowOrigin) {}

  /** The address takes one request until `signal` aborts. That request is answered only when `signal` aborts. */
  hold(signal: AbortSignal): UploadGrant {
    const address = PREFIX + secret();
    const { promise, resolve } = Promise.withResolvers<AsyncIterable<Uint8Array> | undefined>();
    this.waiting.set(address, { arrive: resolve, signal });
    onAbort(signal, () => {
      this.waiting.delete(address);
      resolve(undefined);
    });
    return { address, body: promise };
  }

  claims({ url = "" }: IncomingMessage): boolean {
    return url.startsWith(PREFIX);
  }

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    checkAddress(request, this.origin);
    const { method, url = "" } = request;
    const waiting = this.waiting.get(url);
    if (!waiting || method !== "PUT") throw new Refusal(404, "there is no such upload");
    this.waiting.delete(url);
    waiting.arrive(bodyOf(request));
    await new Promise<void>((resolve) => onAbort(waiting.signal, resolve));
    if (request.readableEnded) response.writeHead(204).end();
    else request.destroy();
  }
}

async function* bodyOf(request: IncomingMessage): AsyncGenerator<Uint8Array> {
  try {
    for await (const bytes of collectingGarbage<Uint8Array>(request)) yield* bytePieces(bytes);
  } catch {
    throw new Error("the browser stopped sending it");
  }
}
