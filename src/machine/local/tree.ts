import { type FSWatcher, watch } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { Changes } from "../../async/changes.ts";
import { codeOf } from "../../protocol/errors.ts";
import type { MachineApi } from "../contract.ts";
import { isOnLocalDisk } from "./local-disk.ts";
import { awaitPermission } from "./permission.ts";

/** On Linux each folder takes one of the inotify watches that all the user's programs share. */
const MAX_FOLDERS = 8000;
/** macOS watches a whole tree for the price of one folder. On Linux a recursive watch would enter skipped folders. */
const RECURSIVE = process.platform === "darwin";

export const tree: MachineApi["tree"] = {
  async *watch({ root, skip }, signal) {
    await awaitPermission(root);
    const isLocal = await isOnLocalDisk(root);
    const watched = new WatchedTree(root, new Set(skip), signal);
    try {
      for await (const _ of watched.changes.follow(signal)) {
        await watched.catchUp();
        yield { complete: isLocal && watched.complete };
      }
    } finally {
      watched.leave("");
    }
  },
};

class WatchedTree {
  readonly changes = new Changes();
  complete = true;
  private readonly watchers = new Map<string, FSWatcher>();
  /** Paths at which a folder may have come or gone. */
  private readonly unsure = new Set([""]);

  constructor(
    private readonly root: string,
    private readonly skip: ReadonlySet<string>,
    private readonly signal: AbortSignal,
  ) {}

  async catchUp(): Promise<void> {
    for (const path of [...this.unsure]) {
      this.unsure.delete(path);
      this.leave(path);
      if ((await lstat(this.root + path).catch(() => undefined))?.isDirectory()) await this.enter(path);
    }
  }

  leave(folder: string): void {
    if (!this.watchers.has(folder)) return;
    for (const [path, watcher] of this.watchers) {
      if (folder !== "" && path !== folder && !path.startsWith(`${folder}/`)) continue;
      watcher.close();
      this.watchers.delete(path);
    }
  }

  private async enter(folder: string): Promise<void> {
    if (this.watchers.size >= MAX_FOLDERS) this.complete = false;
    if (!this.complete || this.signal.aborted || this.watchers.has(folder)) return;
    const prefix = folder && `${folder}/`;
    try {
      const watcher = watch(this.root + folder, { recursive: RECURSIVE }, (event, name) => {
        if (name && this.skips(prefix + name)) return;
        if (name && event === "rename" && !RECURSIVE) this.unsure.add(prefix + name);
        this.changes.announce();
      });
      this.watchers.set(folder, watcher);
      watcher.on("error", () => {
        this.complete = false;
        this.changes.announce();
      });
      for (const entry of RECURSIVE ? [] : await readdir(this.root + folder, { withFileTypes: true })) {
        if (entry.isDirectory() && !this.skips(prefix + entry.name)) await this.enter(prefix + entry.name);
      }
    } catch (error) {
      if (!["ENOENT", "ENOTDIR", "EACCES"].includes(codeOf(error) ?? "")) this.complete = false;
    }
  }

  private skips(path: string): boolean {
    return path.split("/").some((name, at, all) => name === ".git" || this.skip.has(all.slice(0, at + 1).join("/")));
  }
}
