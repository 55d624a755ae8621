import { lstatSync, mkdirSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import { namesIn, readPlainText, removeFile } from "../../../client/files.ts";
import { isRunning } from "../../../client/processes.ts";
import { agentsFolder } from "../../../protocol/paths.ts";
import { GivenName, MAX_NAMES, type NamesNews } from "../../agents.ts";
import { replaceFile } from "../replace.ts";

const MAX_FILE_BYTES = 4096;
const NameFile = v.pipe(v.string(), v.parseJson(), GivenName);

export function isNameFile(file: string): boolean {
  return /^[0-9a-f]{12}\.name$/.test(file);
}

/** The names are in the folder that no sandbox can write. Each has a file, because a log forgets its older lines. */
export function writeName(home: string, name: GivenName, first = false): void {
  const folder = agentsFolder(home, "rpc");
  const path = `${folder}/${name.key}.name`;
  if (first && lstatSync(path, { throwIfNoEntry: false })) return;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  replaceFile(path, JSON.stringify(name));
  const files = namesIn(folder)
    .filter(isNameFile)
    .map((file) => ({ file, time: lstatSync(`${folder}/${file}`, { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
  for (const { file } of files.sort((a, b) => b.time - a.time).slice(MAX_NAMES)) removeFile(`${folder}/${file}`);
}

/** Reports the names that the person has given, whenever they have changed since the last look. */
export class NameReader {
  private known = new Map<string, { version: string; name?: GivenName }>();
  private last?: NamesNews;

  constructor(private readonly home: string) {}

  news(files: readonly string[]): NamesNews[] {
    const known: typeof this.known = new Map();
    for (const file of files.filter(isNameFile).slice(0, MAX_NAMES)) {
      const path = `${agentsFolder(this.home, "rpc")}/${file}`;
      const stats = lstatSync(path, { throwIfNoEntry: false });
      const [version, before] = [`${stats?.ino} ${stats?.mtimeMs}`, this.known.get(file)];
      known.set(file, before?.version === version ? before : { version, name: readName(path) });
    }
    this.known = known;
    const names = [...known.values()].flatMap(({ name }) =>
      name?.pid && !isRunning(name.pid) ? { key: name.key, title: "" } : (name ?? []),
    );
    if (isDeepStrictEqual({ names }, this.last)) return [];
    this.last = { names };
    return [this.last];
  }
}

function readName(path: string): GivenName | undefined {
  try {
    return v.parse(NameFile, readPlainText(path, MAX_FILE_BYTES));
  } catch {
    return undefined;
  }
}
