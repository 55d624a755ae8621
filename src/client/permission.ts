import { existsSync, mkdirSync, renameSync } from "node:fs";
import { type Ask, asksAfter, type HookLine, hasAskFields, parseLines } from "../protocol/agent-log.ts";
import { agentsFolder, itemPath, type MailboxName } from "../protocol/paths.ts";
import { encodeRequest } from "../protocol/request.ts";
import { encodeRing } from "../protocol/ring.ts";
import type { AgentLog } from "./agent-log.ts";
import { createFile, removeFile } from "./files.ts";
import { hostId, hostName } from "./host.ts";
import { poll } from "./poll.ts";
import { readPresence } from "./presence.ts";
import { isRunning } from "./processes.ts";
import { RequestFiles } from "./request-files.ts";

/** A hook waits a little less than the one day that `ovvi setup` sets as its timeout. */
const DECISION_S = 86_000;
const LOOK_MS = 500;
/** How long a hook whose request was deleted waits for a listener, which puts its own files back in much less time. */
export const PERMISSION_TIMES = { deleted: 10_000 };

interface Asking {
  home: string;
  mailbox: MailboxName;
  log: AgentLog;
  line: HookLine;
  /** The whole event, as JSON. */
  json: string;
  /** The agent shows no dialog while its hook waits, so the wait must end if no listener could show one either. */
  hidesDialog: boolean;
}

export function hasListener(home: string): boolean {
  for (const listener of readPresence(home, hostName())) if (listener.shared !== undefined) return true;
  return false;
}

/** A permission that stays open for every listener. It needs none to be present, so it is posted already taken. */
export class OpenPermission {
  private readonly files: RequestFiles;
  private readonly item: string;
  private logVersion?: string;
  private isLogged = true;
  /** When the request was last seen on the disk. */
  private seenAt = performance.now();

  constructor(private readonly asking: Asking) {
    const { home, mailbox, line } = asking;
    this.files = new RequestFiles(home, mailbox, line.id);
    this.item = itemPath(agentsFolder(home, mailbox), line.id);
  }

  /** The item comes before its line, so that no window says for a moment that only the terminal can answer. */
  post(): void {
    const { home, mailbox, log, line, json } = this.asking;
    const ring = { ...line.ring, host_id: hostId(), timeout: String(DECISION_S) };
    const cwd = String(line.event.cwd ?? "").replaceAll("\0", "");
    const payload = { program: line.program, event: json, home };
    try {
      this.files.write({ request: encodeRequest({ cwd, argv: ["hook"] }), ring: encodeRing(ring) }, "run");
      this.files.beat();
      mkdirSync(agentsFolder(home, mailbox), { recursive: true, mode: 0o700 });
      createFile(`${this.item}.tmp`, JSON.stringify({ mailbox, kind: "permission", command: "hook", payload }));
      renameSync(`${this.item}.tmp`, this.item);
      log.append(line);
    } catch (error) {
      this.remove();
      throw error;
    }
  }

  /** Returns what the hook must print, which is nothing unless the person has decided in a window. */
  async decision(): Promise<string> {
    const { files, asking } = this;
    const start = performance.now();
    try {
      while (!(await poll(() => files.isAnswered() || this.isSettled(), LOOK_MS, start))) {
        if (performance.now() - start > DECISION_S * 1000 || !this.isWanted()) return "";
        files.beat();
        this.putBack();
        if (this.staysDeleted()) return "";
      }
      const answer = files.isAnswered() ? files.readAnswer() : undefined;
      if (answer?.code !== 0) return "";
      try {
        asking.log.append({ id: crypto.randomUUID(), settles: [files.id], allowed: answer.stderr === "allow" });
      } catch {
        // The decision matters more than its line, and the call's result ends the permission too.
      }
      return answer.stdout;
    } finally {
      this.remove();
    }
  }

  remove(): void {
    for (const path of [`${this.item}.tmp`, this.item]) removeFile(path);
    this.files.remove();
  }

  /** Someone may have cleared the cache. It is written again only for a listener, or it would undo an uninstall. */
  private putBack(): void {
    const { home, log, line } = this.asking;
    const hasRequest = this.files.exists();
    if ((this.isLogged && hasRequest) || this.files.isAnswered() || !hasListener(home)) return;
    try {
      if (hasRequest && existsSync(this.item)) log.append(line);
      else {
        this.remove();
        this.post();
      }
    } catch {
      // The folder is still being deleted, so the next look tries again.
    }
  }

  /** The shim goes with the cache, so no later hook can log the turn's end. The agent's terminal still has the dialog. */
  private staysDeleted(): boolean {
    if (this.files.exists()) this.seenAt = performance.now();
    else if (performance.now() - this.seenAt >= PERMISSION_TIMES.deleted) return true;
    return false;
  }

  private isWanted(): boolean {
    const { home, line, hidesDialog } = this.asking;
    return (line.pid === undefined || isRunning(line.pid)) && (!hidesDialog || hasListener(home));
  }

  /** A Yes in the terminal sends the hook no signal, so it looks in the log for its call's result or the turn's end. */
  private isSettled(): boolean {
    const { log, line } = this.asking;
    const version = log.version();
    if (version === this.logVersion) return false;
    this.logVersion = version;
    const lines = parseLines(log.read()).filter(hasAskFields);
    this.isLogged = lines.some(({ id, asks }) => id === line.id && asks !== undefined);
    const all = this.isLogged ? lines : [line, ...lines];
    return !all.reduce<Ask[]>(asksAfter, []).some(({ id, allowed }) => id === line.id && !allowed);
  }
}
