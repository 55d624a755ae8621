import {
  appendFileSync,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname } from "node:path";
import { replaceLink } from "../machine/local/replace.ts";
import { printable } from "../protocol/text.ts";
import type { Plugin } from "./registry.ts";

const [MAX_BUILD_FILES, MAX_BUILD_BYTES] = [2000, 64 * 1024 * 1024];
const MAX_LOG_BYTES = 1024 * 1024;

/** A build that cards can load. */
export interface CachedBuild {
  /** The build's folder, which differs for each build. */
  folder: string;
  /** The entry's name in that folder. */
  entry: string;
}

/**
 * The listener's own copy of each plugin's last good build, and its log. Cards load the copy and never the plugin's
 * folder, which a sandboxed agent may be able to write.
 */
export class BuildCache {
  constructor(private readonly folder: string) {}

  current(plugin: Pick<Plugin, "folder">): CachedBuild | undefined {
    const link = `${this.buildsFolder(plugin)}/current`;
    return existsSync(link) ? { folder: dirname(readlinkSync(link)), entry: basename(readlinkSync(link)) } : undefined;
  }

  /** Copies the entry with the files beside and below it. */
  put(plugin: Pick<Plugin, "folder">, entry: string): void {
    const place = this.buildsFolder(plugin);
    const name = crypto.randomUUID().slice(0, 8);
    try {
      copyTree(dirname(entry), `${place}/${name}`, { files: MAX_BUILD_FILES, bytes: MAX_BUILD_BYTES });
    } catch (error) {
      rmSync(`${place}/${name}`, { recursive: true, force: true });
      throw error;
    }
    replaceLink(`${place}/current`, `${place}/${name}/${basename(entry)}`);
    for (const other of readdirSync(place))
      if (![name, "current"].includes(other)) rmSync(`${place}/${other}`, { recursive: true });
  }

  drop(plugin: Pick<Plugin, "folder">): void {
    rmSync(this.buildsFolder(plugin), { recursive: true, force: true });
  }

  logOf(id: string): string {
    return `${this.folder}/${id}.log`;
  }

  log(id: string, text: string): void {
    const path = this.logOf(id);
    mkdirSync(this.folder, { recursive: true });
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(path, `${path}.old`);
    appendFileSync(path, `${new Date().toISOString()} ${printable(text)}\n`, { mode: 0o600 });
  }

  dropLog(id: string): void {
    for (const ending of ["", ".old"]) rmSync(this.logOf(id) + ending, { force: true });
  }

  /** Builds are keyed by folder, because another folder that claims the same id has not been trusted. */
  private buildsFolder({ folder }: Pick<Plugin, "folder">): string {
    return `${this.folder}/builds/${Bun.SHA256.hash(folder, "hex").slice(0, 16)}`;
  }
}

/** Copies only regular files and folders, so that no link brings in a file from elsewhere. */
function copyTree(from: string, to: string, room: { files: number; bytes: number }): void {
  mkdirSync(to, { recursive: true });
  for (const name of readdirSync(from).filter((name) => !name.startsWith(".") && name !== "node_modules")) {
    const stats = lstatSync(`${from}/${name}`);
    room.bytes -= stats.size;
    if (--room.files < 0 || room.bytes < 0) {
      throw new Error(
        `the entry's folder holds more than ${MAX_BUILD_FILES} files or 64 MiB; build into a folder such as dist/`,
      );
    }
    if (stats.isDirectory()) copyTree(`${from}/${name}`, `${to}/${name}`, room);
    else if (stats.isFile()) copyFileSync(`${from}/${name}`, `${to}/${name}`);
  }
}
