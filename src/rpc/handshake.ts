/**
 * How a page and its listener prove themselves to each other. The page has a secret, which is a credential or a pairing
 * code, and the listener has the SHA-256 of that secret.
 *
 * 1. The page asks for a socket with three subprotocols: `SUBPROTOCOL`, the SHA-256 of that hash, and a nonce.
 * 2. The listener sends a nonce of its own and a sign. Signs and keys come from the hash, both nonces and the origin.
 * 3. If the sign is `welcome`, all that follows is sealed. The page's first line is the secret itself, so that a copy of
 *    the store opens no window. After a code, the listener's first line is the credential that the code has bought.
 */
export const SUBPROTOCOL = "ovvi.2";

/** The listener sends this in step 2 for a hash that it does not have. Anyone could send it, so it proves nothing. */
export const UNKNOWN = "unknown";

/** The listener can say these in step 2, or as the reason for closing the socket. */
const ADMISSIONS = ["welcome", "revoked", "pairedAnew", "crowded"] as const;
export type Admission = (typeof ADMISSIONS)[number];

const [KEY_BYTES, SIGN_BYTES] = [32, 16];

export interface Agreement {
  pageKey: CryptoKey;
  listenerKey: CryptoKey;
  /** Each admission has a word that only the two ends of this connection know. */
  signs: Record<Admission, string>;
}

export function secret(): string {
  return crypto.getRandomValues(new Uint8Array(32)).toHex();
}

export async function agree(
  hash: string,
  origin: string,
  pageNonce: string,
  listenerNonce: string,
): Promise<Agreement> {
  const encoder = new TextEncoder();
  const [salt, info] = [encoder.encode(`${pageNonce} ${listenerNonce}`), encoder.encode(`${SUBPROTOCOL} ${origin}`)];
  const source = await crypto.subtle.importKey("raw", encoder.encode(hash), "HKDF", false, ["deriveBits"]);
  const length = 2 * KEY_BYTES + ADMISSIONS.length * SIGN_BYTES;
  const bytes = await crypto.subtle.deriveBits({ name: "HKDF", hash: "SHA-256", salt, info }, source, 8 * length);
  let taken = 0;
  function take(count: number): Uint8Array<ArrayBuffer> {
    taken += count;
    return new Uint8Array(bytes, taken - count, count);
  }
  // The keys are extractable because the listener hands them to `node:crypto`.
  const key = (): Promise<CryptoKey> =>
    crypto.subtle.importKey("raw", take(KEY_BYTES), "AES-GCM", true, ["encrypt", "decrypt"]);
  const [pageKey, listenerKey] = await Promise.all([key(), key()]);
  const signs = Object.fromEntries(ADMISSIONS.map((admission) => [admission, take(SIGN_BYTES).toHex()]));
  return { pageKey, listenerKey, signs: signs as Agreement["signs"] };
}

export function signedAdmission(sign: string, { signs }: Agreement): Admission | undefined {
  return ADMISSIONS.find((admission) => signs[admission] === sign);
}
