import { existsSync, lstatSync, mkdirSync, renameSync } from "node:fs";
import { createFile, namesIn, removeFile, tryRename } from "../../../client/files.ts";
import { hostId, hostName } from "../../../client/host.ts";
import { Posted } from "../../../client/posted.ts";
import { type Answer, encodeExit } from "../../../protocol/answer.ts";
import { isRequestId } from "../../../protocol/id.ts";
import { DETACHED_LIFETIME_MS } from "../../../protocol/limits.ts";
import { agentsFolder, itemPath, MAILBOXES } from "../../../protocol/paths.ts";
import type { ItemFile } from "../../agents.ts";
import type { Slot } from "../../contract.ts";
import { replaceFile } from "../replace.ts";

/**
 * The requests that stay open for every listener. A listener writes its answer beside the request under its own name,
 * and then renames the item to a receipt. Only that rename's winner has its answer moved into place, which needs no
 * more room on the disk, and which any listener finishes if the winner is killed.
 */
export class ItemFiles {
  private readonly folder: string;

  constructor(
    private readonly home: string,
    private readonly listener: string,
  ) {
    this.folder = agentsFolder(home, "rpc");
  }

  post(id: string, file: ItemFile): boolean {
    const request = new Posted(this.home, { mailbox: file.mailbox, id });
    if (!existsSync(itemPath(this.folder, id))) {
      // The receipt is looked for first, because it is removed last.
      if (namesIn(this.folder).some((name) => receiptOf(name)?.id === id) || !isUnanswered(request)) return false;
      const ring = { ...(file.ring ?? request.ring()), host: hostName(), host_id: hostId() };
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      replaceFile(itemPath(this.folder, id), JSON.stringify({ ...file, ring }));
    }
    // With no ticket, the request is no longer any one listener's.
    if (request.stats("ticket")) removeFile(request.path("ticket"));
    return true;
  }

  settle(slot: Slot, answer: Answer): boolean {
    const { listener } = this;
    const request = new Posted(this.home, slot);
    const receipt = `${this.folder}/${slot.id}.${listener}.won`;
    if (!existsSync(receipt)) {
      const drafts = [request.path(`${listener}.out`), request.path(`${listener}.exit`)] as const;
      const awaited = isUnanswered(request);
      let won = false;
      try {
        if (awaited) {
          for (const draft of drafts) removeFile(draft);
          createFile(drafts[0], answer.stdout);
          createFile(drafts[1], encodeExit(answer));
        }
        // An answer that nobody waits for is not given. A refusal ends the item all the same.
        won = (awaited || answer.code !== 0) && this.takeItem(slot, receipt);
      } finally {
        if (!won) for (const draft of drafts) removeFile(draft);
      }
      if (!won) return false;
    }
    moveAnswer(request, listener);
    return true;
  }

  forget({ id }: Slot): void {
    removeFile(`${this.folder}/${id}.${this.listener}.won`);
  }

  /** Finishes the work of a winner that was killed after its rename. */
  finishAnswers(names: readonly string[]): void {
    for (const { id, listener } of names.flatMap((name) => receiptOf(name) ?? []))
      for (const mailbox of MAILBOXES) moveAnswer(new Posted(this.home, { mailbox, id }), listener);
  }

  private takeItem(slot: Slot, receipt: string): boolean {
    const own = itemPath(this.folder, slot.id);
    const request = new Posted(this.home, slot);
    const item = slot.mailbox === "sandbox" && !existsSync(own) && request.stats("item") ? request.path("item") : own;
    return tryRename(item, receipt);
  }
}

function isUnanswered(request: Posted): boolean {
  return request.stats("run") !== undefined && !request.stats("exit");
}

function moveAnswer(request: Posted, listener: string): void {
  if (!request.stats(`${listener}.exit`)) return;
  for (const ending of ["out", "exit"]) {
    try {
      renameSync(request.path(`${listener}.${ending}`), request.path(ending));
    } catch {
      // Another listener is finishing the same answer, or the caller has removed its files.
    }
  }
  for (const ending of ["run", "in", "ticket", "wait"]) if (request.stats(ending)) removeFile(request.path(ending));
}

function receiptOf(name: string): { id: string; listener: string } | undefined {
  const [, id = "", listener = ""] = /^([^.]+)\.(\w+)\.won$/.exec(name) ?? [];
  return isRequestId(id) ? { id, listener } : undefined;
}

/** Removes the items and receipts whose request has gone, as when another host's caller was killed. */
export function sweepItems(home: string, now: number): void {
  const folder = agentsFolder(home, "rpc");
  for (const name of namesIn(folder)) {
    const [id = ""] = name.split(".");
    if (!isRequestId(id) || MAILBOXES.some((mailbox) => new Posted(home, { mailbox, id }).stats("run"))) continue;
    // A rename sets `ctime`. Both stay for a day, for a listener that has slept: it learns from them who answered.
    const age = Math.abs(now - (lstatSync(`${folder}/${name}`, { throwIfNoEntry: false })?.ctimeMs ?? now));
    if (age > DETACHED_LIFETIME_MS) removeFile(`${folder}/${name}`);
  }
}
