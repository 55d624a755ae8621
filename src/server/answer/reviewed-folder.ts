import { posix } from "node:path";
import type { Machine } from "../../machine/machine.ts";
import type { FolderListing } from "../api/files.ts";
import { ignoredIn } from "./ignored.ts";

/** What a folder's review shows a device that can only answer: all in it that is neither hidden nor ignored by git. */
export class ReviewedFolder {
  /** `top` is the folder's real path, and ends in a slash. */
  private constructor(
    private readonly machine: Machine,
    private readonly top: string,
  ) {}

  static async at(machine: Machine, path: string): Promise<ReviewedFolder | undefined> {
    const found = await machine.files.stat({ path });
    return found?.kind === "folder" ? new ReviewedFolder(machine, posix.join(found.real, "/")) : undefined;
  }

  /**
   * Each step of the real path must be in its folder's listing. So neither a link, nor another spelling that the disk
   * accepts, nor a repository inside an ignored folder leads to what the listings leave out.
   */
  async shows(path: string): Promise<boolean> {
    const real = (await this.machine.files.stat({ path }))?.real;
    if (real === undefined || !posix.join(real, "/").startsWith(this.top)) return false;
    const steps = real.slice(this.top.length).split("/").filter(Boolean);
    if (steps.some(isHidden)) return false;
    const listed = steps.map(async (step, index) => {
      const folder = posix.join(this.top, ...steps.slice(0, index), "/");
      return (await this.listing(folder, (name) => name === step)).entries.length > 0;
    });
    return (await Promise.all(listed)).every(Boolean);
  }

  /** `path` is a folder that the review shows. */
  async list(path: string): Promise<FolderListing> {
    const real = (await this.machine.files.stat({ path }))?.real ?? path;
    return this.listing(posix.join(real, "/"), () => true);
  }

  private async listing(folder: string, isWanted: (name: string) => boolean): Promise<FolderListing> {
    const { entries: all, truncated } = await this.machine.files.list({ path: folder });
    const plain = all.filter(({ name }) => isWanted(name) && !isHidden(name));
    const names = plain.map(({ name }) => name);
    const ignored = names.length > 0 ? await ignoredIn(this.machine, folder, names, this.top) : new Set();
    const entries = plain.flatMap((entry) => (ignored.has(entry.name) ? [] : { ...entry, ignored: false }));
    return { entries, truncated, withheld: all.filter(({ name }) => name !== ".git").length - entries.length };
  }
}

function isHidden(name: string): boolean {
  return name.startsWith(".");
}
