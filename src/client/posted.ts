import type { Stats } from "node:fs";
import { lstatSync } from "node:fs";
import { splitFields } from "../protocol/fields.ts";
import { DETACHED_LIFETIME_MS, MAX_REQUEST_BYTES, MAX_RING_BYTES, REQUEST_LIFETIME_MS } from "../protocol/limits.ts";
import { type MailboxName, mailboxFolder } from "../protocol/paths.ts";
import { decodeRing, type Ring } from "../protocol/ring.ts";
import { type CommandTraits, traitsOf } from "../protocol/traits.ts";
import { fileTime } from "./clock.ts";
import { readPlainFile } from "./files.ts";
import { hostId, hostName } from "./host.ts";
import { readPresence } from "./presence.ts";

/** The files of a request that someone else posted, and that may hold anything. */
export class Posted {
  private readonly folder: string;
  private isInFolder?: boolean;
  readonly id: string;

  constructor(
    private readonly home: string,
    { mailbox, id }: { mailbox: MailboxName; id: string },
  ) {
    this.folder = mailboxFolder(home, mailbox);
    this.id = id;
  }

  path(ending: string): string {
    return `${this.folder}/${this.id}.${ending}`;
  }

  /** Some sandboxes let a process swap the folder it may write for a link to another. */
  stats(ending: string): Stats | undefined {
    const quiet = { throwIfNoEntry: false } as const;
    this.isInFolder ??= lstatSync(this.folder, quiet)?.isDirectory();
    return this.isInFolder ? lstatSync(this.path(ending), quiet) : undefined;
  }

  ring(): Ring | undefined {
    const bytes = this.bytes("ring", MAX_RING_BYTES);
    return bytes && decodeRing(bytes);
  }

  fields(ending: string): string[] | undefined {
    const bytes = this.bytes(ending, MAX_REQUEST_BYTES);
    return bytes && splitFields(bytes);
  }

  traits(ending = "req"): CommandTraits {
    return traitsOf(this.fields(ending)?.[3]);
  }

  /**
   * Returns the request's age, or undefined if it is gone or too old to run. A detached request that may queue can be
   * a day old. A date in the future counts as equally far in the past, or such a request would never expire.
   */
  ageIfDue(ending = "req", lifetimeMs = REQUEST_LIFETIME_MS): number | undefined {
    const stats = this.stats(ending);
    if (!stats) return undefined;
    const age = fileTime(this.home) - stats.mtimeMs;
    const distance = Math.abs(age);
    const due =
      distance <= lifetimeMs ||
      (distance <= DETACHED_LIFETIME_MS && this.ring()?.detached && this.traits(ending).mayQueue);
    return due ? Math.max(0, age) : undefined;
  }

  private bytes(ending: string, limit: number): Uint8Array | undefined {
    try {
      return this.stats(ending) && readPlainFile(this.path(ending), limit);
    } catch {
      return undefined;
    }
  }
}

/**
 * Hosts can share a home folder, and a laptop's name changes with its network. Copies of one system share an id, so
 * a name that a listener still serves is another host's.
 */
export function isThisHost(
  home: string,
  { host, host_id }: Pick<Ring, "host" | "host_id"> = {},
  own = hostName(),
): boolean {
  if (host === undefined || host === own) return true;
  return host_id !== undefined && host_id === hostId() && readPresence(home, host).length === 0;
}
