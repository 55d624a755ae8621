import { chmodSync, existsSync, lstatSync, mkdirSync, renameSync } from "node:fs";
import { fileTime } from "../../client/clock.ts";
import { createFile, readPlainFile, readPlainText, removeFile } from "../../client/files.ts";
import { hostName } from "../../client/host.ts";
import { isThisHost, Posted } from "../../client/posted.ts";
import type { Answer } from "../../protocol/answer.ts";
import { messageOf } from "../../protocol/errors.ts";
import { isRequestId } from "../../protocol/id.ts";
import { MAX_INPUT_BYTES, MAX_REQUEST_BYTES, REQUEST_LIFETIME_MS } from "../../protocol/limits.ts";
import { type MailboxName, mailboxFolder, proofPath } from "../../protocol/paths.ts";
import { secondsOf } from "../../protocol/ring.ts";
import type { MailboxFile, Orphan, RequestEvent, Slot, Taken } from "../contract.ts";
import { writeAnswer } from "./answer.ts";
import type { PresenceFile } from "./presence.ts";

/** The listener checks once a second. Checks are counted, not seconds, so that sleep does not count as silence. */
const SILENT_LOOKS = 3;
const MAX_PROOF_BYTES = 100;

/** The listener's side of both mailboxes. */
export class Mailbox {
  private readonly beats = new Map<string, { size: number; silentLooks: number }>();

  constructor(
    private readonly home: string,
    private readonly presence: PresenceFile,
    private readonly listener: string,
  ) {}

  folder(mailbox: MailboxName): string {
    return mailboxFolder(this.home, mailbox);
  }

  /** Makes the mailbox a real, private folder. Returns text that changes when the folder is recreated. */
  prepare(mailbox: MailboxName): string {
    const folder = this.folder(mailbox);
    let stats = lstatSync(folder, { throwIfNoEntry: false });
    if (!stats?.isDirectory()) {
      removeFile(folder);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      stats = lstatSync(folder);
    }
    if ((stats.mode & 0o777) !== 0o700) chmodSync(folder, 0o700);
    return `${stats.ino} ${stats.birthtimeMs}`;
  }

  look(slot: Slot): RequestEvent | null {
    const files = this.files(slot);
    const age = files.ageIfDue();
    if (age === undefined) return null;
    const ring = files.ring();
    const host = hostName();
    const isOurs = isThisHost(this.home, ring, host) && (ring?.listener ?? this.listener) === this.listener;
    return isOurs ? { ...slot, ring, age, rivals: this.presence.others(host) } : null;
  }

  take(slot: Slot, ticket?: string): Taken | null {
    const files = this.files(slot);
    return claimRequest(files, ticket) || holdsTicket(files, ticket) ? this.readTaken(slot) : null;
  }

  /** Whether the client of a taken request has neither withdrawn it nor fallen silent. */
  isAwaited(slot: Slot): boolean {
    const files = this.files(slot);
    const size = files.stats("alive")?.size;
    const last = this.beats.get(slot.id);
    const silentLooks = last && last.size === size ? last.silentLooks + 1 : 0;
    if (size !== undefined) this.beats.set(slot.id, { size, silentLooks });
    return files.stats("run") !== undefined && silentLooks < SILENT_LOOKS;
  }

  isUncollected(slot: Slot): boolean {
    return this.files(slot).stats("exit") !== undefined;
  }

  forgetBeats({ id }: Slot): void {
    this.beats.delete(id);
  }

  extend(slot: Slot): void {
    const files = this.files(slot);
    if (files.stats("run") && !files.stats("wait")) createFile(files.path("wait"), "");
  }

  /** Returns a taken request again, if its ticket begins with `owner` and it has no answer. */
  retake(slot: Slot, owner: string): Orphan | undefined {
    const files = this.files(slot);
    const stats = files.stats("run");
    const file = read(files, "ticket", 64);
    const ticket = "bytes" in file ? new TextDecoder().decode(file.bytes) : "";
    if (!stats || !isRequestId(ticket) || !ticket.startsWith(owner) || files.stats("exit")) return undefined;
    const event = { ...slot, ring: files.ring(), age: Math.max(0, fileTime(this.home) - stats.mtimeMs), rivals: [] };
    return { event, taken: this.readTaken(slot), ticket };
  }

  /** If this throws, the request stays taken and can be answered again. */
  answer(slot: Slot, answer: Answer, kept = true): void {
    const files = this.files(slot);
    this.forgetBeats(slot);
    if (files.stats("run")) {
      if (kept) writeAnswer(files, answer);
      for (const ending of kept ? ["run", "in"] : ["run", "in", "ring"])
        if (files.stats(ending)) removeFile(files.path(ending));
    }
    // These files go last, so that a client whose timeout ends just now finds either `wait` or its answer.
    for (const ending of ["ticket", "wait"]) if (files.stats(ending)) removeFile(files.path(ending));
  }

  private readTaken(slot: Slot): Taken {
    const files = this.files(slot);
    const request = read(files, "run", MAX_REQUEST_BYTES);
    const path = proofPath(this.home, slot.id);
    const proof = slot.mailbox === "sandbox" && existsSync(path) ? readPlainText(path, MAX_PROOF_BYTES) : undefined;
    return { request, input: files.stats("in") && read(files, "in", MAX_INPUT_BYTES), proof };
  }

  private files(slot: Slot): Posted {
    return new Posted(this.home, slot);
  }
}

function claimRequest(files: Posted, ticket?: string): boolean {
  if (files.ageIfDue() === undefined) return false;
  try {
    renameSync(files.path("req"), files.path("run"));
  } catch {
    return false;
  }
  try {
    if (ticket) createFile(files.path("ticket"), ticket);
  } catch {
    // On a full disk the request still runs, unless this reply is lost too.
  }
  return true;
}

/** Whether this ticket won the rename and the client may still be waiting. A killed client leaves its files behind. */
function holdsTicket(files: Posted, ticket?: string): boolean {
  if (!ticket || !files.stats("ticket")) return false;
  const winner = read(files, "ticket", ticket.length);
  if (!("bytes" in winner) || new TextDecoder().decode(winner.bytes) !== ticket) return false;
  const ring = files.ring();
  const seconds = ring?.detached ? undefined : secondsOf(ring?.timeout);
  if (files.ageIfDue("run", seconds ? seconds * 1000 : REQUEST_LIFETIME_MS) !== undefined) return true;
  removeFile(files.path("ticket"));
  return false;
}

function read(files: Posted, ending: string, limit: number): MailboxFile {
  try {
    return { bytes: readPlainFile(files.path(ending), limit) };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}
