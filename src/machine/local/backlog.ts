import { lstatSync, readdirSync } from "node:fs";
import { fileTime } from "../../client/clock.ts";
import { Posted } from "../../client/posted.ts";
import { requestIdOf } from "../../protocol/id.ts";
import { type MailboxName, mailboxFolder } from "../../protocol/paths.ts";
import type { Slot } from "../contract.ts";

/** Two changes to a folder within this interval can leave it with the same timestamp. */
const SAME_TIME_MS = 2000;

/** The requests that wait in one mailbox. A request that is too old to run is examined only once. */
export class Backlog {
  private waiting: string[] = [];
  private expired = new Set<string>();
  /** The folder's timestamp at the last listing. It is unset if a later change could have the same timestamp. */
  private listed?: number;

  constructor(
    private readonly home: string,
    private readonly mailbox: MailboxName,
  ) {}

  /** Returns the requests that may run, oldest first, so that queued requests arrive in order. */
  due(): Slot[] {
    const { home, mailbox } = this;
    this.list();
    const due: { id: string; posted: number }[] = [];
    for (const id of this.waiting) {
      const request = new Posted(home, { mailbox, id });
      const stats = request.stats("req");
      if (stats && request.ageIfDue() !== undefined) due.push({ id, posted: stats.mtimeMs });
      else if (stats && request.stats("req")) this.expired.add(id);
    }
    this.waiting = due.sort((a, b) => a.posted - b.posted).map(({ id }) => id);
    return this.waiting.map((id) => ({ mailbox, id }));
  }

  private list(): void {
    const folder = mailboxFolder(this.home, this.mailbox);
    const changed = lstatSync(folder).ctimeMs;
    if (changed === this.listed) return;
    const settled = Math.abs(fileTime(this.home) - changed) > SAME_TIME_MS;
    const ids = readdirSync(folder).flatMap((name) => requestIdOf(name) ?? []);
    this.listed = settled ? changed : undefined;
    this.expired = new Set(ids.filter((id) => this.expired.has(id)));
    this.waiting = ids.filter((id) => !this.expired.has(id));
  }
}
