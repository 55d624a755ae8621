import { readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { FileHistory, ReadRecords, RecordFacts } from "../agents/history.ts";
import { type ChatEntry, isSubject } from "../agents/model.ts";
import { namesIn, readPlainText } from "../client/files.ts";
import { processStart } from "../machine/local/process-start.ts";
import { parseLines } from "../protocol/agent-log.ts";
import type { Environment } from "../protocol/paths.ts";
import { LineReader, linesBackwards, NEWLINE } from "./line-reader.ts";
import type { Search } from "./search.ts";
import type { StoredConversation, Summary } from "./stored.ts";

/** A summary reads a transcript's start, and this much of its end. */
const EDGE_BYTES = 256 * 1024;
const ID_BYTES = 200;
const MAX_INDEX_BYTES = 8 * 1024 * 1024;
const SEARCHED: ChatEntry["kind"][] = ["prompt", "answer", "tool"];

/** Lists the transcripts of an agent that keeps each conversation in a file. */
export function storedInFiles(history: FileHistory, home: string, env: Environment): StoredConversation[] {
  const reader = new LineReader(history.skips);
  const folders = new Set(history.folders(home, env).flatMap((folder) => attempt(() => realpathSync(folder)) ?? []));
  return [...folders].flatMap((folder) => {
    const records: ReadRecords = (glob) =>
      filesIn(folder, glob).flatMap(({ path, size }) =>
        size > MAX_INDEX_BYTES ? [] : parseLines(attempt(() => readFileSync(path, "utf8")) ?? ""),
      );
    const titles = new Map(history.titles?.(records).map(({ id, title }) => [id, String(title ?? "")]));
    const open = history.open?.(records) ?? [];
    return filesIn(folder, history.glob).flatMap(({ path, size, time }): StoredConversation | [] => {
      const id = idOf(history, path);
      if (!id) return [];
      const file = new TranscriptFile(history, reader, path, titles.get(id));
      return {
        id,
        source: path,
        time,
        runs: () =>
          (history.lock && isLocked(`${folder}/${history.lock(id)}`)) ||
          [...open.flatMap((one) => (one.id === id ? Number(one.pid) : [])), ...holdersOf(history, path)].some(
            (pid) => pid > 1 && processStart(pid) !== null,
          ),
        search: (search) => attempt(() => file.search(search)),
        summary: () => attempt(() => file.summary(size)),
      };
    });
  });
}

function idOf({ id }: FileHistory, path: string): string | undefined {
  if (id instanceof RegExp) return id.exec(path)?.[1];
  return id.inStart.exec(attempt(() => readPlainText(realpathSync(path), ID_BYTES)) ?? "")?.[1];
}

function holdersOf({ holder }: FileHistory, path: string): number[] {
  return holder ? namesIn(dirname(path)).map((name) => Number(holder.exec(name)?.[1])) : [];
}

function filesIn(cwd: string, glob: string): { path: string; size: number; time: number }[] {
  // A folder that may not be read ends the scan, and so must be reported.
  const paths = [...new Bun.Glob(glob).scanSync({ cwd, absolute: true, onlyFiles: false, followSymlinks: true })];
  return paths.flatMap((path) => {
    const stats = attempt(() => statSync(path));
    return stats?.isFile() ? { path, size: stats.size, time: Math.floor(stats.mtimeMs) } : [];
  });
}

/** A process that is killed leaves the file behind. The lock is not tried, because that could make its owner fail. */
function isLocked(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return false;
  if (process.platform === "linux") return readFileSync("/proc/locks", "utf8").includes(`:${stats.ino} `);
  return Bun.spawnSync(["/usr/sbin/lsof", "-t", "--", path]).success;
}

/** An agent can delete a transcript, or write a record of a new shape, at any time. Neither may hide the others. */
function attempt<Result>(job: () => Result): Result | undefined {
  try {
    return job();
  } catch {
    return undefined;
  }
}

class TranscriptFile {
  constructor(
    private readonly history: FileHistory,
    private readonly reader: LineReader,
    private readonly path: string,
    private readonly indexedTitle: string | undefined,
  ) {}

  search(search: Search): void {
    search.offer(this.indexedTitle ?? this.factsBeside().title ?? "", true);
    for (let word: object | undefined; !search.isDone && word !== search.wanted; ) {
      word = search.wanted;
      const isFoundIn = (line: Buffer): boolean => {
        if (this.reader.isSkipped(line)) return false;
        const { facts, entries } = this.parse(line.toString());
        search.offer(facts.chosenTitle ?? facts.title ?? "", true);
        for (const { kind, text } of entries) if (text && SEARCHED.includes(kind)) search.offer(text);
        return search.wanted !== word;
      };
      this.reader.blocks(this.path, 0, (block) => search.linesToRead(block).some(isFoundIn));
    }
  }

  summary(size: number): Summary | undefined {
    const { history, reader, path } = this;
    const known = this.factsBeside();
    let prompt: string | undefined;
    let command: string | undefined;
    function note({ folder, branch, title, chosenTitle, hidden }: RecordFacts): void {
      // A conversation is resumed where it began, and its last name and branch are the ones that count.
      known.folder ??= folder;
      known.hidden ||= hidden;
      Object.assign(known, branch && { branch }, title && { title }, chosenTitle && { chosenTitle });
    }
    reader.lines(path, 0, (line) => {
      const { facts, entries } = this.parse(line.toString());
      note(facts);
      prompt = entries.find(isSubject)?.text;
      command ??= entries.find(({ kind }) => kind === "prompt")?.text;
      return known.hidden || prompt !== undefined;
    });
    if (known.hidden || !known.folder) return undefined;
    const noteNames = (block: Buffer): void => {
      for (const start of history.names ?? []) {
        const at = block.lastIndexOf(start);
        if (at >= 0) note(this.parse(block.toString("utf8", at, block.indexOf(NEWLINE, at))).facts);
      }
    };
    reader.blocks(path, 0, (block) => {
      noteNames(block);
      return true;
    });
    let lastAnswer: string | undefined;
    reader.blocks(path, Math.max(0, size - EDGE_BYTES), (block) => {
      noteNames(block);
      for (const line of linesBackwards(block)) {
        if (reader.isSkipped(line)) continue;
        const { facts, entries } = this.parse(line.toString());
        const answer = entries.findLast(({ kind }) => kind === "answer")?.text;
        if (!answer) continue;
        lastAnswer = answer;
        note({ branch: facts.branch });
        break;
      }
      return false;
    });
    // A command such as `/review` can be all that the person has said.
    const said = prompt ?? (lastAnswer && command);
    const title = said && (known.chosenTitle || known.title || this.indexedTitle || said);
    return title ? { folder: known.folder, branch: known.branch, title, lastAnswer: lastAnswer ?? "" } : undefined;
  }

  private factsBeside(): RecordFacts {
    const { beside } = this.history;
    const read = (path: string): string => readPlainText(join(dirname(this.path), path), MAX_INDEX_BYTES);
    return (beside && attempt(() => beside.facts(read(beside.path)))) ?? {};
  }

  private parse(line: string): { facts: RecordFacts; entries: ChatEntry[] } {
    const record: unknown = attempt(() => JSON.parse(line));
    return {
      facts: attempt(() => this.history.facts(record)) ?? {},
      entries: attempt(() => this.history.read(record, "").entries) ?? [],
    };
  }
}
