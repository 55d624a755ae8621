import { closeSync, constants, fstatSync, lstatSync, mkdirSync, openSync, renameSync, writeSync } from "node:fs";
import { LOG_BYTES, LOG_ENDING, logNameOf, MAX_LOG_BYTES, MAX_LOGS, parseLines } from "../protocol/agent-log.ts";
import { agentsFolder, type MailboxName } from "../protocol/paths.ts";
import { namesIn, readPlainFile, removeFile } from "./files.ts";
import { type HookInput, isObject } from "./hook-input.ts";
import { hostId, hostName } from "./host.ts";

/** Making room reads every log, so it makes room for many at once. */
const LOGS_AFTER_TRIM = MAX_LOGS - 100;
const APPEND =
  constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | constants.O_NOFOLLOW | constants.O_NONBLOCK;
const EVENT_OF_STATE = new Map<unknown, string>([
  ["idle", "Interrupt"],
  ["done", "Stop"],
  ["failed", "Stop"],
  ["ended", "SessionEnd"],
]);

/** One agent's events, in two files: the newer half, and the older. A sandbox may have put anything in their place. */
export class AgentLog {
  private readonly folder: string;
  private readonly path: string;

  constructor(
    private readonly home: string,
    private readonly mailbox: MailboxName,
    name: string,
  ) {
    this.folder = agentsFolder(home, mailbox);
    this.path = `${this.folder}/${name}${LOG_ENDING}`;
  }

  /** Adds a line in one write, so that lines from several processes never mix. */
  append(fields: object, time = Date.now()): void {
    const line = `\n${JSON.stringify({ ...fields, time, host: hostName(), host_id: hostId() })}\n`;
    if (!this.hasFolder()) mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    if (!this.hasFolder()) throw new Error(`${this.folder} is not a folder`);
    const descriptor = openSync(this.path, APPEND, 0o600);
    try {
      const stats = fstatSync(descriptor);
      if (!stats.isFile() || stats.nlink > 1) throw new Error(`${this.path} is not a regular file with one link`);
      const written = writeSync(descriptor, line);
      if (stats.size + written > LOG_BYTES) this.retire(stats.ino);
      if (stats.size === 0) this.makeRoom();
    } finally {
      closeSync(descriptor);
    }
  }

  /** Returns text that changes whenever the log does, or undefined if there is no log. */
  version(): string | undefined {
    const [newer, older] = [this.path, `${this.path}.old`].map((path) => lstatSync(path, { throwIfNoEntry: false }));
    return (newer ?? older) && `${newer?.ino} ${newer?.size} ${newer?.mtimeMs} ${older?.ino} ${older?.mtimeMs}`;
  }

  /** Returns the whole lines of both halves, oldest first. */
  read(): string {
    // The newer half is read first. If it is retired meanwhile it is read twice, where the other order would miss it.
    const [newer, older] = [this.half(this.path), this.half(`${this.path}.old`)];
    return older.startsWith(newer) ? older : older + newer;
  }

  /** Returns the lines that hooks wrote, oldest first. */
  events(): Record<string, unknown>[] {
    return parseLines(this.read()).filter(({ event }) => event !== undefined);
  }

  lastEvent(): Record<string, unknown> | undefined {
    return lastEventIn(parseLines(this.read()));
  }

  /** Writes the end that no hook reports, as a copy of the last event. */
  end(): void {
    const last = this.lastEvent();
    if (last)
      this.append({
        ...last,
        id: crypto.randomUUID(),
        event: { ...Object(last.event), hook_event_name: "SessionEnd" },
      });
  }

  remove(): void {
    if (this.hasFolder()) for (const path of [`${this.path}.old`, this.path]) removeFile(path);
  }

  private hasFolder(): boolean {
    return lstatSync(this.folder, { throwIfNoEntry: false })?.isDirectory() ?? false;
  }

  private half(path: string): string {
    if (!lstatSync(path, { throwIfNoEntry: false })) return "";
    try {
      const text = new TextDecoder().decode(readPlainFile(path, MAX_LOG_BYTES, "end"));
      return text.slice(0, text.lastIndexOf("\n") + 1);
    } catch {
      return "";
    }
  }

  private retire(inode: number): void {
    // Another writer may have retired this half already, and begun the next.
    if (lstatSync(this.path, { throwIfNoEntry: false })?.ino === inode) renameSync(this.path, `${this.path}.old`);
  }

  /** Keeps the folder bounded with no listener. Ended agents go first and waiting ones last, each the longest silent first. */
  private makeRoom(): void {
    const all = namesIn(this.folder).length > MAX_LOGS ? logsIn(this.home, this.mailbox) : [];
    if (all.length <= MAX_LOGS) return;
    const logs = all.map((log) => {
      const events = log.events();
      // A dialog can outlast the results of other tools.
      const { event } = events.findLast(({ ran }) => ran === undefined) ?? {};
      const { hook_event_name: last, notification_type: type } = isObject(event) ? event : ({} as HookInput);
      const waits = last === "PermissionRequest" || (last === "Notification" && type !== "idle_prompt");
      return { log, time: Number(events.at(-1)?.time) || 0, worth: last === "SessionEnd" ? 0 : waits ? 2 : 1 };
    });
    logs.sort((a, b) => a.worth - b.worth || a.time - b.time);
    for (const { log } of logs.slice(0, logs.length - LOGS_AFTER_TRIM)) log.remove();
  }
}

/** Returns the last line that a hook wrote. In a log that a listener has restored, that line is inferred. */
export function lastEventIn(lines: Record<string, unknown>[]): Record<string, unknown> | undefined {
  const restored = lines.find(({ restores }) => isObject(restores));
  return lines.findLast(({ event }) => event !== undefined) ?? (restored && eventBefore(Object(restored.restores)));
}

/** Returns the line that would have left an agent as a listener remembers it. */
function eventBefore(facts: Record<string, unknown>): Record<string, unknown> {
  const { program, session, cwd, ring, headless, state, since } = facts;
  const { pid, start } = Object(facts.process);
  const event = { hook_event_name: EVENT_OF_STATE.get(state) ?? "UserPromptSubmit", session_id: session, cwd };
  return { program, event, ring, pid, start, headless, time: since };
}

export function logsIn(home: string, mailbox: MailboxName): AgentLog[] {
  const names = new Set(namesIn(agentsFolder(home, mailbox)).flatMap((file) => logNameOf(file) ?? []));
  return [...names].map((name) => new AgentLog(home, mailbox, name));
}
