import type { Database } from "bun:sqlite";
import { Changes } from "../async/changes.ts";
import { OvviError } from "../protocol/errors.ts";
import { oneLine } from "../protocol/text.ts";
import type { Writer } from "./writer.ts";

/** A browser that lost its storage leaves its device here, so the least recently used devices go at this limit. */
const MAX_DEVICES = 100;
/** The listener proves itself to a revoked browser with its old hash. Only then does the browser clear its storage. */
const MAX_REVOKED = 1000;
const MAX_NAME_LENGTH = 60;

export const SCOPES = ["answer", "full"] as const;
export type Scope = (typeof SCOPES)[number];

/** A paired browser. */
export interface Device {
  id: number;
  name: string;
  scope: Scope;
}

/** The times are null for a browser that was paired before ovvi recorded them. */
export interface DeviceRecord extends Device {
  paired: string | null;
  last_used: string | null;
}

/** Returns the name as it is stored. A name of digits alone is refused, because it would read as an id. */
export function checkDeviceName(given: string): string {
  const name = given.trim();
  if (/\D/.test(name) && name.length <= MAX_NAME_LENGTH && !/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_C}]/u.test(name)) return name;
  const rule = `one line of up to ${MAX_NAME_LENGTH} characters, and not digits alone`;
  throw new OvviError("bad_argument", `a device's name must be ${rule}`);
}

/** The paired browsers, each under the hash of its credential. */
export class Devices {
  readonly changes = new Changes();

  constructor(
    private readonly database: Database,
    private readonly writer: Writer,
  ) {}

  /** `issuer` is the device that asked for the pairing code, if a device did. */
  add(hash: string, name: string, scope: Scope, time: string, issuer?: number): void {
    this.change(() => {
      const insert = "INSERT INTO devices (hash, name, scope, paired, last_used) VALUES (?1, ?2, ?3, ?4, ?4)";
      this.tie(Number(this.database.run(insert, [hash, name, scope, time]).lastInsertRowid), issuer);
      const unused = `SELECT id FROM devices ORDER BY last_used DESC, id DESC LIMIT -1 OFFSET ${MAX_DEVICES}`;
      for (const { id } of this.database.query<{ id: number }, []>(unused).all()) this.remove(id);
    });
  }

  /** Gives a device a new credential and scope, and voids the old credential. It stays tied to earlier issuers. */
  pairAnew(id: number, hash: string, name: string, scope: Scope, time: string, issuer?: number): void {
    this.change(() => {
      this.noteRevoked(id);
      const update = "UPDATE devices SET hash = ?, name = ?, scope = ?, paired = ? WHERE id = ?";
      this.database.run(update, [hash, name, scope, time, id]);
      this.tie(id, issuer);
    });
  }

  hashes(): string[] {
    return this.database.query("SELECT hash FROM devices").values().flat() as string[];
  }

  revokedHashes(): string[] {
    return this.database.query("SELECT hash FROM revoked").values().flat() as string[];
  }

  withHash(hash: string): Device | undefined {
    const query = this.database.query<Device, [string]>("SELECT id, name, scope FROM devices WHERE hash = ?");
    return query.get(hash) ?? undefined;
  }

  withId(id: number): Device | undefined {
    return (
      this.database.query<Device, [number]>("SELECT id, name, scope FROM devices WHERE id = ?").get(id) ?? undefined
    );
  }

  all(): DeviceRecord[] {
    return this.database
      .query<DeviceRecord, []>("SELECT id, name, scope, paired, last_used FROM devices ORDER BY id")
      .all();
  }

  /** Finds a device by its id, or by a name that no other device has. */
  find(word: string): DeviceRecord {
    const found = this.all().filter(({ id, name }) => `${id}` === word || name.toLowerCase() === word.toLowerCase());
    const [device, other] = found;
    if (!device)
      throw new OvviError("bad_argument", `there is no device ${oneLine(word)}; \`ovvi device list\` shows them`);
    if (!other) return device;
    const ids = found.map(({ id }) => id).join(", ");
    throw new OvviError("bad_argument", `${found.length} devices are named ${word}; give one of their ids: ${ids}`);
  }

  rename(id: number, name: string): void {
    this.database.run("UPDATE devices SET name = ? WHERE id = ?", [checkDeviceName(name), id]);
    this.changes.announce();
  }

  markUsed(id: number, time: string): void {
    void this.writer.write(`the last use of device ${id}`, () => {
      this.database.run("UPDATE devices SET last_used = ? WHERE id = ?", [time, id]);
      this.changes.announce();
    });
  }

  /** Returns the devices that were paired through this one, directly or by way of others, even ones now removed. */
  pairedThrough(id: number): DeviceRecord[] {
    const line = `WITH RECURSIVE line (id) AS (VALUES (?) UNION SELECT device FROM pairings JOIN line ON issuer = id)
      SELECT id FROM line`;
    const ids = new Set(this.database.query(line).values(id).flat());
    return this.all().filter((device) => device.id !== id && ids.has(device.id));
  }

  /** Revokes the device and all that were paired through it, and returns those other devices. */
  revoke(id: number): DeviceRecord[] {
    return this.change(() => {
      const others = this.pairedThrough(id);
      for (const device of [{ id }, ...others]) this.remove(device.id);
      return others;
    });
  }

  clear(): void {
    this.change(() => {
      for (const { id } of this.all()) this.remove(id);
      this.database.run("DELETE FROM pairings");
    });
  }

  private change<Result>(job: () => Result): Result {
    const result = this.database.transaction(job).immediate();
    this.changes.announce();
    return result;
  }

  private tie(id: number, issuer?: number): void {
    if (issuer !== undefined) this.database.run("INSERT OR IGNORE INTO pairings VALUES (?, ?)", [issuer, id]);
  }

  /** Rows in `pairings` stay, to tie the devices that this one paired to its own issuer. No id is used twice. */
  private remove(id: number): void {
    this.noteRevoked(id);
    this.database.run("DELETE FROM devices WHERE id = ?", [id]);
  }

  private noteRevoked(id: number): void {
    this.database.run("INSERT INTO revoked SELECT hash FROM devices WHERE id = ?", [id]);
    this.database.run(`DELETE FROM revoked WHERE rowid <= (SELECT max(rowid) FROM revoked) - ${MAX_REVOKED}`);
  }
}
