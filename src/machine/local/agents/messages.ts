import { lstatSync, truncateSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import { bellOwner, listeningAgents, ringBell } from "../../../client/bells.ts";
import { fileTime } from "../../../client/clock.ts";
import { namesIn, removeFile } from "../../../client/files.ts";
import { type MessageFile, Outbox } from "../../../client/outbox.ts";
import { writeToFifo } from "../../../client/wake.ts";
import { SWEEP_AGE_MS } from "../../../protocol/limits.ts";
import { MAX_MISSED, type Message, REMEMBERED_MS } from "../../../protocol/message.ts";
import { messagesFolder } from "../../../protocol/paths.ts";
import { shorten } from "../../../protocol/text.ts";
import type { MachineApi } from "../../contract.ts";
import { ListedMessage, type OutboxNews } from "../../messages.ts";

/** A listing has this much of a message. It has all of a missed question, which is never longer than the second. */
const [PREVIEW_LENGTH, QUESTION_LENGTH] = [2000, 4000];
/** A delivered message is listed this long, so that whoever sent it sees that it arrived. */
const DELIVERED_MS = 15_000;
const MAX_FINISHED = 2000;

export function messageFiles(home: string): MachineApi["messages"] {
  const outbox = new Outbox(home);
  return {
    async put({ id, state, message }) {
      outbox.put({ id, state }, message);
      if (message.answers) outbox.move(message.answers, ["missed"], "gone");
      const missed = message.asked ? outbox.inStates((file) => file.state === "missed") : [];
      const alike = missed.filter(({ asked }) => asked?.confined === message.asked?.confined);
      for (const old of alike.slice(0, -MAX_MISSED)) outbox.move(old.id, ["missed"], "gone");
      const file = outbox.find(id);
      return (file && listed(outbox, file)) ?? null;
    },
    move: async ({ id, from, state, ...note }) => outbox.move(id, from, state, note),
    async readdress({ id, to }) {
      for (const state of ["waiting", "held"] as const) outbox.note({ id, state }, { to });
      if (to.process) ringBell(home, to.process.pid);
    },
    state: async ({ id }) => outbox.find(id)?.state ?? null,
    async text({ id }) {
      const file = outbox.find(id);
      return (file && outbox.read(file)?.text) ?? null;
    },
  };
}

function listed(outbox: Outbox, file: MessageFile): Message | undefined {
  const message = outbox.read(file);
  const text = message && shorten(message.text, message.asked ? QUESTION_LENGTH : PREVIEW_LENGTH);
  const parsed = v.safeParse(ListedMessage, { ...message, text });
  return parsed.success ? parsed.output : undefined;
}

/** Reports the outbox whenever it has changed since the last look. */
export class OutboxReader {
  private readonly outbox: Outbox;
  private known = new Map<string, { size: number; message?: Message; until: number }>();
  private last?: OutboxNews;

  constructor(private readonly home: string) {
    this.outbox = new Outbox(home);
  }

  news(): OutboxNews[] {
    const known: typeof this.known = new Map();
    for (const file of this.outbox.files()) {
      if (file.state === "gone") continue;
      const path = this.outbox.pathOf(file);
      const before = this.known.get(path);
      const stats = before && file.state === "delivered" ? undefined : lstatSync(path, { throwIfNoEntry: false });
      if (before && (!stats || stats.size === before.size)) known.set(path, before);
      else if (stats) {
        const lifetime = file.state === "delivered" ? DELIVERED_MS : Number.POSITIVE_INFINITY;
        const left = lifetime - Math.abs(fileTime(this.home) - stats.ctimeMs);
        const message = left > 0 ? listed(this.outbox, file) : undefined;
        known.set(path, { size: stats.size, message, until: performance.now() + left });
      }
    }
    this.known = known;
    const messages = [...known.values()].flatMap(({ message, until }) => (performance.now() < until && message) || []);
    const news = { messages: messages.sort((a, b) => a.time - b.time), listening: listeningAgents(this.home) };
    if (isDeepStrictEqual(news, this.last)) return [];
    this.last = news;
    return [news];
  }
}

/** A finished message keeps only its id, for a day. What did not reach its agent stays until the person discards it. */
export function sweepMessages(home: string, now: number): void {
  const folder = messagesFolder(home);
  const files = namesIn(folder).flatMap((name) => {
    const stats = lstatSync(`${folder}/${name}`, { throwIfNoEntry: false });
    return stats ? { name, path: `${folder}/${name}`, size: stats.size, age: Math.abs(now - stats.ctimeMs) } : [];
  });
  let finished = 0;
  for (const { name, path, size, age } of files.sort((a, b) => a.age - b.age)) {
    if (/\.(delivered|gone)$/.test(name)) {
      if (age > REMEMBERED_MS || ++finished > MAX_FINISHED) removeFile(path);
      else if (size > 0 && age > DELIVERED_MS) truncateSync(path);
    } else if (name.endsWith(".missed") && age > REMEMBERED_MS) removeFile(path);
    else if (age > SWEEP_AGE_MS && (name.endsWith(".tmp") || (bellOwner(name) && !writeToFifo(path, ""))))
      removeFile(path);
  }
}
