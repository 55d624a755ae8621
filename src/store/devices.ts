import type { Database } from "bun:sqlite";
import { Changes } from "../async/changes.ts";
import { OvviError } from "../protocol/errors.ts";
import { oneLine } from "../protocol/text.ts";

/** A browser that lost its storage leaves its credential here, so the longest unused make way. */
const MAX_DEVICES = 100;
const MAX_NAME_LENGTH = 60;

export const SCOPES = ["answer", "full"] as const;
export type Scope = (typeof SCOPES)[number];

/** A paired browser. */
export interface Device {
  id: number;
  name: string;
  scope: Scope;
}

/** Each time is null for a browser that was paired before ovvi kept it. */
export interface DeviceRecord extends Device {
  paired: string | null;
  last_used: string | null;
}

/** Gives the name as it is kept. One of digits alone would read as an id. */
export function checkDeviceName(given: string): string {
  const name = given.trim();
  if (/\D/.test(name) && name.length <= MAX_NAME_LENGTH && !/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_C}]/u.test(name)) return name;
  const rule = `one line of up to ${MAX_NAME_LENGTH} characters, and not digits alone`;
  throw new OvviError("bad_argument", `a device's name must be ${rule}`);
}

/** The paired browsers, each under the hash of its credential. */
export class Devices {
  readonly changes = new Changes();

  constructor(private readonly database: Database) {}

  add(hash: string, name: string, scope: Scope, time: string): void {
    const insert = "INSERT INTO devices (hash, name, scope, paired, last_used) VALUES (?1, ?2, ?3, ?4, ?4)";
    this.database.run(insert, [hash, name, scope, time]);
    this.database.run(
      `DELETE FROM devices WHERE id NOT IN (SELECT id FROM devices ORDER BY last_used DESC, id DESC LIMIT ${MAX_DEVICES})`,
    );
    this.changes.announce();
  }

  /** Gives a device another credential and scope, so that the old credential is void. */
  pairAnew(id: number, hash: string, name: string, scope: Scope, time: string): void {
    const update = "UPDATE devices SET hash = ?, name = ?, scope = ?, paired = ? WHERE id = ?";
    this.database.run(update, [hash, name, scope, time, id]);
    this.changes.announce();
  }

  withHash(hash: string): Device | undefined {
    const query = this.database.query<Device, [string]>("SELECT id, name, scope FROM devices WHERE hash = ?");
    return query.get(hash) ?? undefined;
  }

  all(): DeviceRecord[] {
    return this.database
      .query<DeviceRecord, []>("SELECT id, name, scope, paired, last_used FROM devices ORDER BY id")
      .all();
  }

  /** By its id, or by a name that no other has. */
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
    this.database.run("UPDATE devices SET last_used = ? WHERE id = ?", [time, id]);
    this.changes.announce();
  }

  remove(id: number): void {
    this.database.run("DELETE FROM devices WHERE id = ?", [id]);
    this.changes.announce();
  }

  clear(): void {
    this.database.run("DELETE FROM devices");
    this.changes.announce();
  }
}
