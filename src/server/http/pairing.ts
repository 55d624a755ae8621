import { secret } from "../../rpc/handshake.ts";
import type { Device, Devices, Scope } from "../../store/devices.ts";
import { browserName } from "./browser-name.ts";

/** This is long enough to copy an address to another computer and start `ssh -L`. */
export const CODE_LIFETIME_MS = 5 * 60_000;

/** The name and scope that a code gives a browser. With no name, it keeps its own or gets one from its user agent. */
export interface PairingTerms {
  name?: string;
  scope: Scope;
}

function sha256Hex(text: string): string {
  return Bun.SHA256.hash(text, "hex");
}

/** Single-use codes, and the credentials that they buy. Both are looked up by hash, so timing reveals nothing. */
export class Pairing {
  private readonly codes = new Map<string, PairingTerms & { expiry: number; issuer?: number }>();

  constructor(
    private readonly devices: Devices,
    private readonly now: () => number,
  ) {}

  /** A code that a device asked for is void once that device, its `issuer`, is revoked. */
  issue(terms: PairingTerms = { scope: "full" }, issuer?: number): string {
    const code = secret();
    this.codes.set(sha256Hex(code), { ...terms, issuer, expiry: this.now() + CODE_LIFETIME_MS });
    return code;
  }

  /** Trades a code, once, for a credential. A paired browser keeps its own, unless the code is for another scope. */
  trade(code: string, held: string, userAgent?: string): string | undefined {
    this.expire();
    const terms = this.codes.get(sha256Hex(code));
    if (!terms) return undefined;
    this.codes.delete(sha256Hex(code));
    const known = this.deviceOf(held);
    if (known?.scope === terms.scope) {
      if (terms.name !== undefined) this.devices.rename(known.id, terms.name);
      return held;
    }
    const credential = secret();
    const name = terms.name ?? known?.name ?? browserName(userAgent);
    const time = new Date(this.now()).toISOString();
    if (known) this.devices.pairAnew(known.id, sha256Hex(credential), name, terms.scope, time, terms.issuer);
    else this.devices.add(sha256Hex(credential), name, terms.scope, time, terms.issuer);
    return credential;
  }

  /** Finds the hash of the code or credential that a page names in its greeting. */
  withLabel(label: string): { hash: string; revoked: boolean } | undefined {
    this.expire();
    const among = (hashes: string[]): string | undefined => hashes.find((hash) => sha256Hex(hash) === label);
    const current = among([...this.codes.keys(), ...this.devices.hashes()]);
    const hash = current ?? among(this.devices.revokedHashes());
    return hash === undefined ? undefined : { hash, revoked: current === undefined };
  }

  isUnused(code: string): boolean {
    this.expire();
    return this.codes.has(sha256Hex(code));
  }

  deviceOf(credential: string): Device | undefined {
    return this.devices.withHash(sha256Hex(credential));
  }

  /** Whether any browser is paired, or still could be. */
  isWanted(): boolean {
    this.expire();
    return this.codes.size > 0 || this.devices.all().length > 0;
  }

  forget(): void {
    this.codes.clear();
    this.devices.clear();
  }

  private expire(): void {
    const issuers = this.devices.all().flatMap(({ id, scope }) => (scope === "full" ? id : []));
    for (const [hash, { expiry, issuer }] of this.codes)
      if (expiry <= this.now() || (issuer !== undefined && !issuers.includes(issuer))) this.codes.delete(hash);
  }
}
