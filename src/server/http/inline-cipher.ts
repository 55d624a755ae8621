import { createCipheriv, createDecipheriv, KeyObject } from "node:crypto";
import { type Cipher, SEAL_BYTES } from "../../rpc/sealed.ts";

/** Works like `webCipher`, but on the listener's own thread. A trip to another thread would slow each key's echo. */
export function inlineCipher(ownKey: CryptoKey, peerKey: CryptoKey): Cipher {
  const [own, peer] = [KeyObject.from(ownKey), KeyObject.from(peerKey)];
  return {
    async seal(nonce, plain) {
      const cipher = createCipheriv("aes-256-gcm", own, nonce);
      return Buffer.concat([cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
    },
    async unseal(nonce, message) {
      const cipher = createDecipheriv("aes-256-gcm", peer, nonce, { authTagLength: SEAL_BYTES });
      cipher.setAuthTag(message.subarray(-SEAL_BYTES));
      return Buffer.concat([cipher.update(message.subarray(0, -SEAL_BYTES)), cipher.final()]);
    },
  };
}
