import * as v from "valibot";
import { pause } from "../../async/abort.ts";
import { gather } from "../../machine/files.ts";
import type { Machine } from "../../machine/machine.ts";
import { runOn } from "../../machine/run.ts";
import { codeOf } from "../../protocol/errors.ts";
import { decodeImage, IMAGE_START } from "../images.ts";
import { type ChatEntry, type ChatPage, MAX_RECORD_BYTES, type Transcript } from "../model.ts";
import { type MessageContents, readMessage } from "./parts.ts";

const USUAL_PATH = "~/.local/share/opencode/opencode.db";
const PAGE_MESSAGES = 30;
const MAX_PAGE_BYTES = 64 * 1024 * 1024;
/** A part that is larger than this without its files is skipped. */
const MAX_PART_BYTES = 2 * 1024 * 1024;
const LOOK_MS = 200;

/** A message's position in its session: its creation time and its id. */
const Position = v.tuple([v.number(), v.string()]);
type Position = v.InferOutput<typeof Position>;
const START: Position = [0, ""];
const END: Position = [Number.MAX_SAFE_INTEGER, ""];

/** A part with only the start of each file that it holds, so that no image is read before it is wanted. */
const SLIM_PART = `CASE
  WHEN NOT json_valid(part.data) THEN part.data
  WHEN part.data ->> 'type' = 'file' THEN
    json_set(part.data, '$.url', substr(part.data ->> 'url', 1, ${IMAGE_START}), '$.length', length(part.data ->> 'url'))
  ELSE json_replace(part.data, '$.state.attachments', json((
    SELECT json_group_array(json_object(
      'mime', value ->> 'mime', 'url', substr(value ->> 'url', 1, ${IMAGE_START}), 'length', length(value ->> 'url')
    )) FROM json_each(part.data, '$.state.attachments') WHERE type = 'object'
  ))) END`;

/** Only a hidden text in the message before it tells the person's command from the agent's. */
const BY_PERSON = `EXISTS (
  SELECT 1 FROM part AS hint WHERE hint.message_id = page.data ->> 'parentID'
    AND hint.data LIKE '{"type":"text","text":"The following tool was executed by the user","synthetic":true%'
)`;

/** Selects a range's last messages, a row for each part. It skips messages that `/undo` hid but has not deleted. */
const MESSAGES = `
  WITH undone AS (
    SELECT time_created, id FROM message WHERE id = (SELECT json_extract(revert, '$.messageID') FROM session WHERE id = ?1)
  ), page AS (
    SELECT id, time_created, data FROM message
    WHERE session_id = ?1 AND (time_created, id) >= (?2, ?3) AND (time_created, id) < (?4, ?5)
      AND NOT EXISTS (SELECT 1 FROM undone WHERE (message.time_created, message.id) >= (undone.time_created, undone.id))
    ORDER BY time_created DESC, id DESC LIMIT ${PAGE_MESSAGES}
  )
  SELECT page.id, page.time_created AS time, part.id AS partId, ${SLIM_PART} AS part,
    CASE WHEN json_valid(page.data) THEN
      json_set(json_remove(page.data, '$.summary.diffs', '$.system'), '$.byPerson', ${BY_PERSON})
    ELSE '' END AS message
  FROM page LEFT JOIN part ON part.message_id = page.id AND length(${SLIM_PART}) <= ${MAX_PART_BYTES}
  ORDER BY page.time_created, page.id, part.id`;

const TITLE = `
  SELECT substr(iif(title LIKE 'New session - %', (
    SELECT data ->> 'text' FROM part WHERE session_id = ?1 AND json_valid(data) AND data ->> 'type' = 'text' ORDER BY time_created, id LIMIT 1
  ), title), 1, 500) AS title FROM session WHERE id = ?1`;
const Titles = v.array(v.object({ title: v.nullable(v.string()) }));

const IMAGE = `
  SELECT coalesce(data ->> 'url', data ->> ('$.state.attachments[' || ?3 || '].url')) AS url
  FROM part WHERE session_id = ?1 AND id = ?2 AND json_valid(data)`;
const Images = v.array(v.object({ url: v.nullable(v.string()) }));

const Rows = v.array(
  v.object({
    id: v.string(),
    time: v.number(),
    message: v.string(),
    partId: v.nullable(v.string()),
    part: v.nullable(v.string()),
  }),
);

interface Message extends MessageContents {
  position: Position;
}

/** One session in OpenCode's SQLite database, whose rows change in place as a turn goes on. */
export class OpenCodeTranscript implements Transcript {
  private elsewhere?: Promise<string>;

  constructor(
    private readonly machine: Machine,
    private readonly id: string,
  ) {}

  async *follow(signal: AbortSignal): AsyncGenerator<ChatPage> {
    let path = await this.locate(signal);
    if (!path) yield { entries: [], reset: true, older: null };
    while (!path && (await pause(LOOK_MS, signal))) path = await this.locate(signal);
    if (!path) return;
    let open: Message[] | undefined;
    // Every change goes to the write-ahead log first.
    for await (const _ of this.machine.files.watch({ path: `${path}-wal`, heldOpen: true }, signal)) {
      let messages = open && (await this.read(path, open[0]?.position ?? START, END, signal));
      const entries = open && messages && changedEntries(open, messages);
      if (!messages || !entries) {
        messages = await this.read(path, START, END, signal);
        yield { ...chatPage(messages), reset: true };
      } else if (entries.length > 0) yield { entries };
      // Only the last reply, and the prompts queued behind it, can still change.
      open = messages.slice(
        Math.max(
          0,
          messages.findLastIndex(({ reply }) => reply),
        ),
      );
    }
  }

  async older(cursor: string, signal: AbortSignal): Promise<ChatPage> {
    const path = await this.locate(signal);
    return chatPage(path ? await this.read(path, START, v.parse(Position, JSON.parse(cursor)), signal) : []);
  }

  async image(id: string, signal: AbortSignal): Promise<Buffer | undefined> {
    const [, part, index] = /^(.+) (\d{1,9})$/.exec(id) ?? [];
    const path = await this.locate(signal);
    if (!path || !part || !index) return undefined;
    const query = { path, select: IMAGE, values: [this.id, part, index], limit: MAX_RECORD_BYTES };
    const json = await gather(this.machine.sqlite.select(query, signal), MAX_RECORD_BYTES);
    const url = v.parse(Images, JSON.parse(json.toString()))[0]?.url;
    return url ? decodeImage(url) : undefined;
  }

  /** Until the model has named a session, its title is only the date. */
  async title(signal: AbortSignal): Promise<string | undefined> {
    const path = await this.locate(signal);
    if (!path) return undefined;
    const query = { path, select: TITLE, values: [this.id], limit: MAX_PAGE_BYTES };
    const json = await gather(this.machine.sqlite.select(query, signal), MAX_PAGE_BYTES);
    return v.parse(Titles, JSON.parse(json.toString()))[0]?.title ?? undefined;
  }

  async locate(signal: AbortSignal): Promise<string | undefined> {
    const usual = await this.machine.files.stat({ path: USUAL_PATH });
    if (usual) return usual.real;
    this.elsewhere ??= runOn(this.machine, { argv: ["opencode", "db", "path"], limit: 65_536 }, signal).then(
      ({ stdout }) => stdout.toString().trim(),
      () => "",
    );
    const path = await this.elsewhere;
    return path.startsWith("/") ? (await this.machine.files.stat({ path }))?.real : undefined;
  }

  private async read(path: string, from: Position, before: Position, signal: AbortSignal): Promise<Message[]> {
    const query = { path, select: MESSAGES, values: [this.id, ...from, ...before], limit: MAX_PAGE_BYTES };
    const json = await gather(this.machine.sqlite.select(query, signal), MAX_PAGE_BYTES).catch((error: unknown) => {
      if (codeOf(error) === "ENOENT") return "[]";
      throw error;
    });
    const rows = v.parse(Rows, JSON.parse(json.toString()));
    return rows
      .filter((row, at) => row.id !== rows[at - 1]?.id)
      .map(({ id, time, message }) => {
        const parts = rows.flatMap((row) =>
          row.id === id && row.partId && row.part ? { id: row.partId, data: row.part } : [],
        );
        return { position: [time, id], ...readMessage(id, message, parts) };
      });
  }
}

function chatPage(messages: Message[]): ChatPage {
  const older = messages.length < PAGE_MESSAGES ? null : JSON.stringify(messages[0]?.position);
  return { entries: messages.flatMap(({ entries }) => entries), older };
}

/** Returns the new and changed entries, or undefined if a reset is needed, as after a removal or an insertion. */
function changedEntries(before: Message[], now: Message[]): ChatEntry[] | undefined {
  if (now.length === PAGE_MESSAGES || before.some(({ position }, at) => position[1] !== now[at]?.position[1]))
    return undefined;
  const shown = before.flatMap(({ entries }) => entries);
  const entries = now.flatMap((message) => message.entries);
  if (shown.some(({ id }, at) => id !== entries[at]?.id)) return undefined;
  return entries.filter((entry, at) => JSON.stringify(entry) !== JSON.stringify(shown[at]));
}
