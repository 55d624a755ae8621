import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, renameSync, type Stats } from "node:fs";
import { createFile, readPlainFile, removeFile } from "../../client/files.ts";
import { hostName } from "../../client/host.ts";
import { type Answer, encodeExit } from "../../protocol/answer.ts";
import { codeOf, meansFull, messageOf } from "../../protocol/errors.ts";
import { splitFields } from "../../protocol/fields.ts";
import { isRequestId } from "../../protocol/id.ts";
import {
  DETACHED_LIFETIME_MS,
  MAX_INPUT_BYTES,
  MAX_REQUEST_BYTES,
  MAX_RING_BYTES,
  REQUEST_LIFETIME_MS,
} from "../../protocol/limits.ts";
import { type MailboxName, mailboxFolder } from "../../protocol/paths.ts";
import { decodeRing, type Ring } from "../../protocol/ring.ts";
import { traitsOf } from "../../protocol/traits.ts";
import type { MailboxFile, Orphan, RequestEvent, Slot, Taken } from "../contract.ts";
import type { PresenceFile } from "./presence.ts";
import { replaceFile } from "./replace.ts";

/** The listener looks once a second. Looks are counted, not seconds, so that a computer's sleep is no silence. */
const SILENT_LOOKS = 3;

function statOf(path: string): Stats | undefined {
  return lstatSync(path, { throwIfNoEntry: false });
}

/** The slot that a file's name stands for, if it is a request. */
export function slotOf(mailbox: MailboxName, fileName: string): Slot | undefined {
  const id = fileName.slice(0, -".req".length);
  return fileName.endsWith(".req") && isRequestId(id) ? { mailbox, id } : undefined;
}

/** The listener's side of both mailboxes. */
export class Mailbox {
  private readonly beats = new Map<string, { size: number; silentLooks: number }>();

  constructor(
    private readonly home: string,
    private readonly presence: PresenceFile,
  ) {}

  folder(mailbox: MailboxName): string {
    return mailboxFolder(this.home, mailbox);
  }

  /** Makes the mailbox a real, private folder. What it gives changes when the folder is made anew. */
  prepare(mailbox: MailboxName): string {
    const folder = this.folder(mailbox);
    let stats = statOf(folder);
    if (!stats?.isDirectory()) {
      removeFile(folder);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      stats = lstatSync(folder);
    }
    if ((stats.mode & 0o777) !== 0o700) chmodSync(folder, 0o700);
    return `${stats.ino} ${stats.birthtimeMs}`;
  }

  slots(mailbox: MailboxName): Slot[] {
    const slots = readdirSync(this.folder(mailbox)).flatMap((name) => slotOf(mailbox, name) ?? []);
    // Oldest first, so that those that were queued arrive in order.
    const posted = new Map(slots.map((slot) => [slot, statOf(this.path(slot, "req"))?.mtimeMs ?? 0]));
    return slots.sort((a, b) => (posted.get(a) ?? 0) - (posted.get(b) ?? 0));
  }

  look(slot: Slot): RequestEvent | null {
    const age = this.ageIfDue(slot, "req", REQUEST_LIFETIME_MS);
    if (age === undefined) return null;
    const ring = this.readRing(slot);
    // Hosts can share a home folder, and each has its own relay.
    if (ring?.host !== undefined && ring.host !== hostName()) return null;
    return { ...slot, ring, age, rivals: this.presence.others() };
  }

  take(slot: Slot, ticket?: string): Taken | null {
    return this.win(slot, ticket) || this.regain(slot, ticket) ? this.contentsOf(slot) : null;
  }

  /** Whether the client of a taken request has neither withdrawn it nor fallen silent. */
  isAwaited(slot: Slot): boolean {
    const size = this.holds(slot, "alive")?.size;
    const last = this.beats.get(slot.id);
    const silentLooks = last && last.size === size ? last.silentLooks + 1 : 0;
    if (size !== undefined) this.beats.set(slot.id, { size, silentLooks });
    return this.isTaken(slot) && silentLooks < SILENT_LOOKS;
  }

  extend(slot: Slot): void {
    if (this.isTaken(slot) && !this.holds(slot, "wait")) createFile(this.path(slot, "wait"), "");
  }

  /** A taken request again, if its ticket begins with `owner` and it has no answer. */
  retake(slot: Slot, owner: string): Orphan | undefined {
    const stats = this.holds(slot, "run");
    const file = this.read(slot, "ticket", 64);
    const ticket = "bytes" in file ? new TextDecoder().decode(file.bytes) : "";
    if (!stats || !isRequestId(ticket) || !ticket.startsWith(owner) || this.holds(slot, "exit")) return undefined;
    const event = { ...slot, ring: this.readRing(slot), age: Math.max(0, Date.now() - stats.mtimeMs), rivals: [] };
    return { event, taken: this.contentsOf(slot), ticket };
  }

  answer(slot: Slot, answer: Answer, kept = true): void {
    this.beats.delete(slot.id);
    if (this.holds(slot, "ticket")) removeFile(this.path(slot, "ticket"));
    if (this.isTaken(slot)) this.deliver(slot, answer, kept);
    // Last, so that a client whose timeout ends just now finds either this file or its answer.
    if (this.holds(slot, "wait")) removeFile(this.path(slot, "wait"));
  }

  private contentsOf(slot: Slot): Taken {
    const request = this.read(slot, "run", MAX_REQUEST_BYTES);
    return { request, input: statOf(this.path(slot, "in")) && this.read(slot, "in", MAX_INPUT_BYTES) };
  }

  private isTaken(slot: Slot): boolean {
    return this.holds(slot, "run") !== undefined;
  }

  private deliver(slot: Slot, answer: Answer, kept: boolean): void {
    if (!kept) {
      for (const ending of ["run", "ring"]) removeFile(this.path(slot, ending));
      return;
    }
    try {
      this.writeAnswer(slot, answer);
    } catch (error) {
      if (!meansFull(codeOf(error))) throw error;
      // The request's own files have done their job, and their room is enough for most answers.
      for (const ending of ["ring", "in", "out"]) removeFile(this.path(slot, ending));
      replaceFile(this.path(slot, "run"), "");
      this.writeAnswer(slot, answer);
    }
    for (const ending of ["run", "in"]) if (statOf(this.path(slot, ending))) removeFile(this.path(slot, ending));
  }

  private win(slot: Slot, ticket?: string): boolean {
    if (this.ageIfDue(slot, "req", REQUEST_LIFETIME_MS) === undefined) return false;
    try {
      renameSync(this.path(slot, "req"), this.path(slot, "run"));
    } catch {
      return false;
    }
    try {
      if (ticket) createFile(this.path(slot, "ticket"), ticket);
    } catch {
      // On a full disk the request still runs, unless this reply is lost too.
    }
    return true;
  }

  /** Whether that ticket won the rename, and its client still waits. One that was killed leaves its files behind. */
  private regain(slot: Slot, ticket?: string): boolean {
    if (!ticket || !this.holds(slot, "ticket")) return false;
    const winner = this.read(slot, "ticket", ticket.length);
    if (!("bytes" in winner) || new TextDecoder().decode(winner.bytes) !== ticket) return false;
    const ring = this.readRing(slot);
    const lifetimeMs = (!ring?.detached && Number(ring?.timeout) * 1000) || REQUEST_LIFETIME_MS;
    if (this.ageIfDue(slot, "run", lifetimeMs) !== undefined) return true;
    removeFile(this.path(slot, "ticket"));
    return false;
  }

  private writeAnswer(slot: Slot, answer: Answer): void {
    replaceFile(this.path(slot, "out"), answer.stdout);
    replaceFile(this.path(slot, "exit"), encodeExit(answer));
  }

  /** Undefined for a request that is gone, or too old to run. A detached one that may be queued can be a day old. */
  private ageIfDue(slot: Slot, ending: string, lifetimeMs: number): number | undefined {
    const stats = this.holds(slot, ending);
    const age = stats && Math.max(0, Date.now() - stats.mtimeMs);
    if (age === undefined || age <= lifetimeMs) return age;
    if (age > DETACHED_LIFETIME_MS || !this.readRing(slot)?.detached) return undefined;
    const request = this.read(slot, ending, MAX_REQUEST_BYTES);
    return "bytes" in request && traitsOf(splitFields(request.bytes)?.[3]).mayQueue ? age : undefined;
  }

  /** Some sandboxes let a process swap the folder it may write for a link to another. */
  private holds(slot: Slot, ending: string): Stats | undefined {
    return statOf(this.folder(slot.mailbox))?.isDirectory() ? statOf(this.path(slot, ending)) : undefined;
  }

  private readRing(slot: Slot): Ring | undefined {
    if (!existsSync(this.path(slot, "ring"))) return undefined;
    const contents = this.read(slot, "ring", MAX_RING_BYTES);
    return "bytes" in contents ? decodeRing(contents.bytes) : undefined;
  }

  private read(slot: Slot, ending: string, limit: number): MailboxFile {
    try {
      return { bytes: readPlainFile(this.path(slot, ending), limit) };
    } catch (error) {
      return { fault: messageOf(error) };
    }
  }

  private path({ mailbox, id }: Slot, ending: string): string {
    return `${this.folder(mailbox)}/${id}.${ending}`;
  }
}
