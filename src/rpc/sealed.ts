import { type Channel, RpcError } from "./frames.ts";

/** Sealing makes a message this much longer. */
export const SEAL_BYTES = 16;

type Bytes = Uint8Array<ArrayBuffer>;

/** Carries whole messages both ways, past anyone who may read, change or repeat them. */
export interface Wire {
  messages: AsyncIterable<Bytes>;
  send(message: Bytes): void;
  close(): void;
}

export interface SealedChannel extends Channel {
  lines: AsyncGenerator<string, undefined>;
}

/** An AES-GCM cipher that seals with this end's key, and unseals with the other end's key. */
export interface Cipher {
  seal(nonce: Bytes, plain: Bytes): Promise<Bytes>;
  unseal(nonce: Bytes, message: Bytes): Promise<Bytes>;
}

export function webCipher(ownKey: CryptoKey, peerKey: CryptoKey): Cipher {
  const name = "AES-GCM";
  return {
    seal: async (iv, plain) => new Uint8Array(await crypto.subtle.encrypt({ name, iv }, ownKey, plain)),
    unseal: async (iv, message) => new Uint8Array(await crypto.subtle.decrypt({ name, iv }, peerKey, message)),
  };
}

/** Each line is one message under AES-GCM. A message that is changed, dropped, repeated or moved ends the channel. */
export function sealedChannel(wire: Wire, cipher: Cipher): SealedChannel {
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  let [sent, received] = [0, 0];
  let sending = Promise.resolve();
  let closed = false;

  async function* lines(): SealedChannel["lines"] {
    for await (const message of wire.messages) {
      const plain = await cipher.unseal(nonceFor(received++), message).catch(() => {
        throw new RpcError("bad_frame", "the other side sent a message that is not sealed with its key");
      });
      if (closed) return;
      yield decoder.decode(plain);
    }
  }

  return {
    lines: lines(),
    send(line) {
      if (closed) return;
      const sealing = cipher.seal(nonceFor(sent++), encoder.encode(line));
      // A short line can be sealed sooner than a long one before it.
      sending = sending.then(async () => wire.send(await sealing));
    },
    close() {
      closed = true;
      void sending.then(() => wire.close());
    },
  };
}

/** A key serves one direction of one connection, so a message's number is a nonce that never repeats. */
function nonceFor(count: number): Bytes {
  const nonce = new Uint8Array(12);
  new DataView(nonce.buffer).setBigUint64(4, BigInt(count));
  return nonce;
}
