import type { IncomingMessage } from "node:http";
import * as v from "valibot";
import type { WebSocket } from "ws";
import type { WindowOrigin } from "../../forward/window-origin.ts";
import { type Channel, decodeFrame } from "../../rpc/frames.ts";
import { type Admission, agree, SUBPROTOCOL, secret, UNKNOWN } from "../../rpc/handshake.ts";
import { sealedChannel } from "../../rpc/sealed.ts";
import type { Device } from "../../store/devices.ts";
import { Refusal } from "./guard.ts";
import { inlineCipher } from "./inline-cipher.ts";
import type { Pairing } from "./pairing.ts";
import { socketWire } from "./socket.ts";

const NORMAL_CLOSE = 1000;
const NOT_PAIRED = "this browser is not paired, or its code is used, expired or wrong; run `ovvi window`";

const Secrets = v.object({ credential: v.string(), code: v.optional(v.string()) });

export interface Greeting {
  /** The SHA-256 of the hash of the page's secret. */
  label: string;
  nonce: string;
  userAgent?: string;
}

export interface Admitted {
  device: Device;
  /** Whether the page has just paired with a code. */
  hasPaired: boolean;
  channel: Channel;
  /** Ends the channel, even if the page ignores the close, and tells the page why. */
  dismiss(admission: Admission): void;
}

/** The list of subprotocols is the one header of a WebSocket that a page can set. */
export function greetingOf({ headers }: IncomingMessage): Greeting {
  const [subprotocol, label, nonce] = headers["sec-websocket-protocol"]?.split(/\s*,\s*/) ?? [];
  if (subprotocol !== SUBPROTOCOL || !label || !nonce) throw new Refusal(401, NOT_PAIRED);
  return { label, nonce, userAgent: headers["user-agent"] };
}

/** Takes the listener's part in the handshake in `rpc/handshake.ts`. It rejects unless the page proves itself. */
export async function admit(
  socket: WebSocket,
  { label, nonce: pageNonce, userAgent }: Greeting,
  { url }: WindowOrigin,
  pairing: Pairing,
): Promise<Admitted> {
  const wire = socketWire(socket);
  const known = pairing.withLabel(label);
  if (!known) {
    socket.send(UNKNOWN);
    throw new Error(NOT_PAIRED);
  }
  const nonce = secret();
  const { pageKey, listenerKey, signs } = await agree(known.hash, url.origin, pageNonce, nonce);
  socket.send(`${nonce} ${known.revoked ? signs.revoked : signs.welcome}`);
  if (known.revoked) throw new Error("this browser has been revoked");

  const channel = sealedChannel(wire, inlineCipher(listenerKey, pageKey));
  const { value: line } = await channel.lines.next();
  if (line === undefined) throw new Error("it left before it had proved itself");
  const { credential: held, code } = decodeFrame(Secrets, line) as v.InferOutput<typeof Secrets>;
  const credential = code === undefined ? held : pairing.trade(code, held, userAgent);
  const device = credential && pairing.deviceOf(credential);
  if (!device) throw new Error(NOT_PAIRED);
  if (code !== undefined) channel.send(credential);
  function dismiss(admission: Admission): void {
    socket.close(NORMAL_CLOSE, signs[admission]);
    channel.close();
  }
  return { device, hasPaired: code !== undefined, channel, dismiss };
}
