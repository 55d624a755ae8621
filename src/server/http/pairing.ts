import type { Credentials } from "../../store/credentials.ts";

/** Time enough to copy an address to another computer and start `ssh -L`. */
export const CODE_LIFETIME_MS = 5 * 60_000;

export function secret(): string {
  return crypto.getRandomValues(new Uint8Array(32)).toHex();
}

function hashOf(text: string): string {
  return Bun.SHA256.hash(text, "hex");
}

/** Single-use codes, and the credentials that they buy. Both are looked up by hash, so timing tells nothing. */
export class Pairing {
  private readonly codes = new Map<string, number>();

  constructor(
    private readonly credentials: Credentials,
    private readonly now: () => number,
  ) {}

  issue(): string {
    const code = secret();
    this.codes.set(hashOf(code), this.now() + CODE_LIFETIME_MS);
    return code;
  }

  /** Uses the code up. A browser that is paired already keeps its credential. */
  trade(code: string, held: string): string | undefined {
    this.expire();
    if (!this.codes.delete(hashOf(code))) return undefined;
    if (this.accepts(held)) return held;
    const credential = secret();
    this.credentials.add(hashOf(credential));
    return credential;
  }

  accepts(credential: string): boolean {
    return this.credentials.has(hashOf(credential));
  }

  /** Whether any browser is paired, or still could be. */
  isWanted(): boolean {
    this.expire();
    return this.codes.size > 0 || this.credentials.any();
  }

  forget(): void {
    this.codes.clear();
    this.credentials.clear();
  }

  private expire(): void {
    for (const [hash, expiry] of this.codes) if (expiry <= this.now()) this.codes.delete(hash);
  }
}
