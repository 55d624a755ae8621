import { Queue } from "../async/queue.ts";
import type { Channel } from "./frames.ts";
import { type Admission, agree, SUBPROTOCOL, secret, signedAdmission, UNKNOWN } from "./handshake.ts";
import { sealedChannel, type Wire, webCipher } from "./sealed.ts";

/** A program that takes the socket and says nothing must not keep the page from its listener for good. */
const DEADLINE_MS = 15_000;

export interface Secrets {
  /** The credential is empty in a browser that is not paired. */
  credential: string;
  code?: string;
}

export interface Connection {
  channel: Channel;
  credential: string;
  /** Resolves when the socket closes, with the admission if the listener gave one. */
  ended: Promise<Admission | undefined>;
}

/** Only `revoked` is proved. `foreign` means that something other than the listener answered, and `gone` nothing. */
export type DialFailure = "revoked" | "unknown" | "foreign" | "gone";

/** Takes the page's part in the handshake. It sends nothing over the socket until the listener has proved itself. */
export async function dial(
  origin: string,
  { credential, code }: Secrets,
  open: (subprotocols: string[]) => WebSocket,
): Promise<Connection | DialFailure> {
  const hash = await sha256(code ?? credential);
  const nonce = secret();
  const socket = open([SUBPROTOCOL, await sha256(hash), nonce]);
  socket.binaryType = "arraybuffer";
  const messages = new Queue<Uint8Array<ArrayBuffer>>();
  const reply = Promise.withResolvers<string | undefined>();
  const reason = Promise.withResolvers<string>();
  const deadline = setTimeout(() => reply.resolve(undefined), DEADLINE_MS);
  socket.addEventListener("message", ({ data }) =>
    typeof data === "string" ? reply.resolve(data) : messages.push(new Uint8Array(data)),
  );
  socket.addEventListener("close", (event) => {
    reason.resolve(event.reason);
    reply.resolve(undefined);
    messages.end();
  });
  function fail(failure: DialFailure): DialFailure {
    socket.close();
    return failure;
  }

  const words = await reply.promise;
  clearTimeout(deadline);
  if (words === undefined) return fail("gone");
  if (words === UNKNOWN) return fail("unknown");
  const [listenerNonce = "", sign = ""] = words.split(" ", 2);
  const agreement = await agree(hash, origin, nonce, listenerNonce);
  const admission = signedAdmission(sign, agreement);
  if (admission !== "welcome") return fail(admission === "revoked" ? admission : "foreign");

  const wire: Wire = {
    messages,
    send: (message) => socket.readyState === socket.OPEN && socket.send(message),
    close: () => socket.close(),
  };
  const channel = sealedChannel(wire, webCipher(agreement.pageKey, agreement.listenerKey));
  const ended = reason.promise.then((sign) => signedAdmission(sign, agreement));
  channel.send(JSON.stringify({ credential, code }));
  if (code === undefined) return { channel, credential, ended };
  const bought = await channel.lines.next().catch(() => undefined);
  return bought?.value ? { channel, credential: bought.value, ended } : fail("gone");
}

async function sha256(text: string): Promise<string> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text))).toHex();
}
