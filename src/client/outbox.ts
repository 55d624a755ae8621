import { closeSync, constants, lstatSync, mkdirSync, openSync, renameSync, truncateSync, writeSync } from "node:fs";
import { parseLines } from "../protocol/agent-log.ts";
import { isRequestId } from "../protocol/id.ts";
import {
  type Carrier,
  FILE_STATES,
  type FileState,
  isUnderWay,
  MAX_MESSAGE_LENGTH,
  type Message,
  type NewMessage,
  type Recipient,
} from "../protocol/message.ts";
import { messagesFolder } from "../protocol/paths.ts";
import { ringBell } from "./bells.ts";
import { createFile, namesIn, readPlainText, removeFile, tryRename } from "./files.ts";
import { hostId, hostName } from "./host.ts";
import { isThisHost } from "./posted.ts";

/** JSON can spell a character in six bytes, and each change of state adds a line. */
const MAX_FILE_BYTES = MAX_MESSAGE_LENGTH * 10;

const LEFT = "The agent has left that conversation.";

export interface MessageFile {
  id: string;
  state: FileState;
}

/**
 * The person's messages to this machine's agents. Each is one file, whose ending is its state. A change of state is a
 * rename, so of all who try to claim a message, one succeeds. No sandbox can write in the folder.
 */
export class Outbox {
  private readonly folder: string;

  constructor(private readonly home: string) {
    this.folder = messagesFolder(home);
  }

  pathOf({ id, state }: MessageFile): string {
    return `${this.folder}/${id}.${state}`;
  }

  files(): MessageFile[] {
    return namesIn(this.folder).flatMap((name) => {
      const [id = "", ending] = name.split(".");
      const state = FILE_STATES.find((state) => state === ending);
      return state && isRequestId(id) ? { id, state } : [];
    });
  }

  /** Returns undefined if the file has moved on, is damaged, or is for another host that shares this home. */
  read(file: MessageFile): Message | undefined {
    try {
      const fields = Object.assign({}, ...parseLines(readPlainText(this.pathOf(file), MAX_FILE_BYTES)));
      const { text, to, why, by, host, host_id } = fields;
      if (typeof text !== "string" || !to?.program || !isThisHost(this.home, { host, host_id })) return undefined;
      return { ...fields, why: why || undefined, by: by || undefined, ...file };
    } catch {
      return undefined;
    }
  }

  /** Looks through the states twice, because a message can go back from `handed` meanwhile. */
  find(id: string): MessageFile | undefined {
    return [...FILE_STATES, ...FILE_STATES]
      .map((state) => ({ id, state }))
      .find((file) => lstatSync(this.pathOf(file), { throwIfNoEntry: false }));
  }

  /** Returns the messages in these states, oldest first. */
  inStates(isWanted: (file: MessageFile) => boolean = isUnderWay): Message[] {
    const messages = this.files().flatMap((file) => (isWanted(file) && this.read(file)) || []);
    return messages.sort((a, b) => a.time - b.time);
  }

  /** Stores a message, unless one with its id has been stored before. */
  put(file: MessageFile, message: NewMessage & { why?: string }): void {
    if (this.find(file.id)) return;
    const time = Math.max(Date.now(), (this.inStates().at(-1)?.time ?? 0) + 1);
    const draft = `${this.folder}/${file.id}.${process.pid}.tmp`;
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    try {
      createFile(draft, `${JSON.stringify({ ...message, time, host: hostName(), host_id: hostId() })}\n`);
      renameSync(draft, this.pathOf(file));
    } finally {
      removeFile(draft);
    }
    this.ring();
  }

  /** Returns whether the message was in one of the states `from`, and this call moved it. */
  move(id: string, from: readonly FileState[], state: FileState, note: { by?: Carrier; why?: string } = {}): boolean {
    const path = this.pathOf({ id, state });
    if (!from.some((before) => tryRename(this.pathOf({ id, state: before }), path))) return false;
    if (state === "gone") truncateSync(path);
    else this.note({ id, state }, { ...note, why: note.why ?? "" });
    this.ring();
    return true;
  }

  /** Adds fields, which take the place of earlier ones. */
  note(file: MessageFile, fields: { to?: Recipient; by?: Carrier; why?: string }): void {
    let descriptor: number | undefined;
    try {
      descriptor = openSync(this.pathOf(file), constants.O_WRONLY | constants.O_APPEND | constants.O_NOFOLLOW);
      writeSync(descriptor, `\n${JSON.stringify(fields)}\n`);
    } catch {
      // The message has moved on, or the disk is full. Its state is in its name either way.
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }

  /** Claims the messages that an agent's own channel may take now, in order. Only an extension takes several at once. */
  claim(by: "extension" | "queue" | "hook", pid: number, session?: string): Message[] {
    const claimed: Message[] = [];
    const blocked = new Set<string>();
    for (const message of this.inStates()) {
      const { id, to, state, typed } = message;
      if (!to.session || to.process?.pid !== pid || to.session !== (session ?? to.session)) continue;
      if (blocked.has(to.session) || (state === "handed" && message.by === "extension")) continue;
      const isOurs = state === "waiting" && !typed && this.move(id, ["waiting"], "handed", { by });
      if (isOurs) claimed.push(message);
      if (!isOurs || by !== "extension") blocked.add(to.session);
    }
    return claimed;
  }

  /** Notes that an agent has taken a prompt. That may be a message, and it ends the refusal that follows an Escape. */
  prompted(program: string, session: string, prompt: unknown): void {
    const all = this.inStates((file) => ["held", "handed", "unsure"].includes(file.state));
    const own = all.filter(({ to }) => to.program === program && to.session === session);
    const taken = own.find(
      ({ state, by, text }) => state !== "held" && by !== "extension" && text.trim() === String(prompt).trim(),
    );
    if (taken) this.move(taken.id, ["handed", "unsure"], "delivered");
    for (const { id, state } of own) if (state === "held") this.move(id, ["held"], "waiting");
  }

  /** Returns whether a prompt is a message for another conversation of that process, and if so sends it back. */
  intercept(pid: number, session: string, prompt: unknown): boolean {
    const handed = this.inStates(({ state }) => state === "handed");
    const same = handed.filter(({ to, by, text }) => by === "extension" && to.process?.pid === pid && text === prompt);
    if (!same[0] || same.some(({ to }) => to.session === session)) return false;
    this.move(same[0].id, ["handed"], "returned", { why: LEFT });
    return true;
  }

  private ring(): void {
    const pids = this.inStates(({ state }) => state === "waiting").flatMap(({ to }) => to.process?.pid ?? []);
    for (const pid of new Set(pids)) ringBell(this.home, pid);
  }
}
