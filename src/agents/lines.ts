import { pause } from "../async/abort.ts";
import { gather } from "../machine/files.ts";
import type { Machine } from "../machine/machine.ts";
import { runOn } from "../machine/run.ts";
import { parseLines } from "../protocol/agent-log.ts";
import { codeOf } from "../protocol/errors.ts";
import { sizeInWords } from "../text/size.ts";
import type { StoredTranscript } from "./agent.ts";
import { imageInLines } from "./images.ts";
import type { ChatEntry, ChatPage } from "./model.ts";
import { isSubject, MAX_RECORD_BYTES } from "./model.ts";

const PAGE_BYTES = 256 * 1024;
const RECENT_BYTES = 2 * 1024 * 1024;
const PAGE_ENTRIES = 30;
const LEFT_OUT = `A record of over ${sizeInWords(MAX_RECORD_BYTES)}, such as a large image, shows only in the terminal`;
/** This many old bytes are read again with each append, to check that the file has not been rewritten. */
const OVERLAP_BYTES = 256;
const LOOK_MS = 200;
const NEWLINE = 0x0a;

/** The result of reading one record. If a transcript is a tree, all but the path to its last record has been rewound. */
export interface Reading {
  entries: ChatEntry[];
  /** A node with no `parent` follows the record before it. */
  node?: { id: string; parent?: string | null };
}

/** `isSettled` says that nothing which is added to the transcript could change `text`. */
interface FirstPrompt {
  text?: string;
  isSettled: boolean;
}

/**
 * `place` is unique to the record, and is the id of an entry that has none. `next` is the record after it, if that has
 * been read with it. A throw skips the record.
 */
export type RecordReader = (record: unknown, place: string, next?: unknown) => Reading;

/** Names as a parent whichever record comes before the one with that id. */
export function justBefore(id: string): string {
  return `<${id}`;
}

export function isTranscriptPath(conversation: string): boolean {
  return /^\/[^\0]*\.jsonl$/.test(conversation);
}

/** A transcript of JSON lines, which is read from its end. `locate` returns the file's path once it is known. */
export function linesTranscript(
  machine: Machine,
  locate: () => Promise<string | undefined>,
  reader: RecordReader,
  ownTitle?: (path: string, signal: AbortSignal) => Promise<string | undefined>,
): StoredTranscript {
  let path: string | undefined;
  let opening: FirstPrompt | undefined;
  const file = (): LinesFile => new LinesFile(machine, path ?? "/", reader);
  return {
    async locate() {
      path ??= await locate();
      return path;
    },
    async *follow(signal) {
      path = await locate();
      if (!path) yield { entries: [], reset: true, older: null };
      while (!path && (await pause(LOOK_MS, signal))) path = await locate();
      if (path) yield* file().follow(signal);
    },
    async older(cursor, signal) {
      path ??= await locate();
      const [end, wanted]: [number, (string | null)?] = JSON.parse(cursor);
      return (await file().before(end, wanted, signal)).page;
    },
    async image(id, signal) {
      path ??= await locate();
      return path ? imageInLines(machine, path, id, signal) : undefined;
    },
    async title(signal) {
      path ??= await locate();
      const own = path && (await ownTitle?.(path, signal));
      if (own || !path) return own;
      if (!opening?.isSettled) opening = await file().firstPrompt(signal);
      return opening.text;
    },
  };
}

/** A tool's result is left unmarked, because it joins its call, which may be current. */
function asRewound(entry: ChatEntry): ChatEntry {
  return entry.kind === "tool" && !entry.tool ? entry : { ...entry, rewound: true };
}

class LinesFile {
  constructor(
    private readonly machine: Machine,
    private readonly path: string,
    private readonly reader: RecordReader,
  ) {}

  async *follow(signal: AbortSignal): AsyncGenerator<ChatPage> {
    let known: { identity?: string; end: number; tail: Buffer; leaf?: string } | undefined;
    for await (const _ of this.machine.files.watch({ path: this.path, heldOpen: true }, signal)) {
      const { identity, size = 0 } = (await this.machine.files.stat({ path: this.path })) ?? {};
      if (known && known.identity === identity && size >= known.end && size - known.end <= MAX_RECORD_BYTES) {
        const start = known.end - known.tail.length;
        const bytes = await this.read(start, size, signal);
        const whole = bytes.subarray(0, bytes.lastIndexOf(NEWLINE) + 1);
        const readings = this.readingsOf(whole.subarray(known.tail.length), known.end);
        const nodes = readings.flatMap(({ node }) => node ?? []);
        const leaf = known.leaf;
        const continues = nodes.every(
          ({ parent }, at) => parent === undefined || parent === (nodes[at - 1]?.id ?? leaf ?? parent),
        );
        if (continues && whole.subarray(0, known.tail.length).equals(known.tail)) {
          known = {
            identity,
            end: start + whole.length,
            tail: Buffer.from(whole.subarray(-OVERLAP_BYTES)),
            leaf: nodes.at(-1)?.id ?? leaf,
          };
          const entries = readings.flatMap((reading) => reading.entries);
          if (entries.length > 0) yield { entries };
          continue;
        }
      }
      const { page, end, leaf } = await this.before(size, undefined, signal);
      known = { identity, end, leaf, tail: await this.read(Math.max(0, end - OVERLAP_BYTES), end, signal) };
      yield { ...page, reset: true };
    }
  }

  async firstPrompt(signal: AbortSignal): Promise<FirstPrompt> {
    // A prompt with a pasted image is longer than a page.
    for (let span = PAGE_BYTES; span <= MAX_RECORD_BYTES; span *= 4) {
      const bytes = await this.read(0, span, signal);
      const entries = this.readingsOf(bytes, 0).flatMap((reading) => reading.entries);
      const text = entries.find(isSubject)?.text;
      if (text || bytes.length < span) return { text, isSettled: text !== undefined };
    }
    return { isSettled: true };
  }

  /** Reads a page of the whole lines before byte `limit`. In a tree, `wanted` is the next record on the path, or null past its root. */
  async before(
    limit: number,
    wanted: string | null | undefined,
    signal: AbortSignal,
  ): Promise<{ page: ChatPage; end: number; leaf?: string }> {
    const found: ChatEntry[][] = [];
    let [at, count, span] = [limit, 0, PAGE_BYTES];
    let end: number | undefined;
    let leaf: string | undefined;
    while (at > 0 && count < PAGE_ENTRIES && !signal.aborted) {
      const start = Math.max(0, at - span);
      const bytes = await this.read(start, at, signal);
      const [first, last] = [start === 0 ? 0 : bytes.indexOf(NEWLINE) + 1, bytes.lastIndexOf(NEWLINE) + 1];
      if (last > 0) end ??= start + last;
      if (first >= last && start > 0 && span < MAX_RECORD_BYTES) {
        span *= 4;
        continue;
      }
      if (first >= last && start > 0 && last > 0) {
        found.push([{ id: `@${at}`, kind: "note", text: LEFT_OUT }]);
        // The path may lead through that record, and what comes before it must not be taken for rewound.
        if (wanted !== null) wanted = undefined;
      }
      for (const { entries, node } of this.readingsOf(bytes.subarray(first, last), start + first).reverse()) {
        if (node && wanted !== undefined && node.id !== wanted) {
          if (justBefore(node.id) === wanted) wanted = undefined;
          found.push(entries.map(asRewound));
          // A page reaches past rewound turns to current ones, if there are any.
          if (wanted === null) count += entries.length;
          continue;
        }
        if (node) [leaf, wanted] = [leaf ?? node.id, node.parent];
        found.push(entries);
        count += entries.length;
      }
      [at, span] = [first < last ? start + first : start, PAGE_BYTES];
    }
    const older = at > 0 ? JSON.stringify(wanted === undefined ? [at] : [at, wanted]) : null;
    return { page: { entries: found.reverse().flat(), older }, end: end ?? 0, leaf };
  }

  private readingsOf(lines: Buffer, offset: number): Reading[] {
    const records: { record: unknown; place: string }[] = [];
    for (let start = 0; start < lines.length; ) {
      const end = lines.indexOf(NEWLINE, start) + 1 || lines.length;
      for (const record of parseLines(new TextDecoder().decode(lines.subarray(start, end))))
        records.push({ record, place: `@${offset + start}` });
      start = end;
    }
    return records.flatMap(({ record, place }, at) => {
      try {
        return this.reader(record, place, records[at + 1]?.record);
      } catch {
        // The record is of a type that the reader does not know.
        return [];
      }
    });
  }

  private async read(start: number, end: number, signal: AbortSignal): Promise<Buffer> {
    const limit = end - start;
    if (limit === 0) return Buffer.alloc(0);
    return gather(this.machine.files.read({ path: this.path, start, end, limit }, signal), limit).catch(
      (error: unknown) => {
        if (codeOf(error) === "ENOENT") return Buffer.alloc(0);
        throw error;
      },
    );
  }
}

/** Returns the last few records of a file that hold `text`. The search runs on the machine, as the file may be large. */
export async function lastRecordsWith(
  machine: Machine,
  path: string,
  text: string,
  signal: AbortSignal,
): Promise<Record<string, unknown>[]> {
  const argv = ["sh", "-c", '[ -f "$0" ] && LC_ALL=C grep -aF -e "$1" -- "$0" | tail -n 5', path, text];
  return parseLines((await runOn(machine, { argv, limit: PAGE_BYTES }, signal)).stdout.toString());
}

/** Returns the last records near a file's end whose lines match an extended regular expression. */
export async function recentRecords(
  machine: Machine,
  path: string,
  pattern: string,
  signal: AbortSignal,
): Promise<Record<string, unknown>[]> {
  if (!isTranscriptPath(path)) return [];
  const script = `[ -f "$0" ] && tail -c ${RECENT_BYTES} "$0" | LC_ALL=C grep -aE -e "$1" | tail -n 30`;
  const run = { argv: ["sh", "-c", script, path, pattern], limit: RECENT_BYTES + 1 };
  return parseLines((await runOn(machine, run, signal)).stdout.toString());
}
