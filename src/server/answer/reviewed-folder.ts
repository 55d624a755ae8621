import { posix } from "node:path";
import type { Machine } from "../../machine/machine.ts";
import type { FolderListing } from "../api/files.ts";
import { ignoredBelow, ignoredIn, isIgnored } from "./ignored.ts";

/**
 * The files that a folder's review shows to a device that can only answer: all that are neither hidden nor ignored by
 * git. The folder that the agent named is shown even if it is hidden or ignored, because the agent asked about it.
 */
export class ReviewedFolder {
  /** `top` is the real path of the card's folder, and `named` is `top` or a folder below it. Both end in a slash. */
  private constructor(
    private readonly machine: Machine,
    private readonly top: string,
    private readonly named: string,
  ) {}

  static async at(machine: Machine, path: string, named?: string): Promise<ReviewedFolder | undefined> {
    const found = await machine.files.stat({ path });
    if (found?.kind !== "folder") return undefined;
    const top = posix.join(found.real, "/");
    return new ReviewedFolder(machine, top, named?.startsWith(top) ? named : top);
  }

  /**
   * Each step of the real path must be in its folder's listing. So neither a link, nor another spelling that the disk
   * accepts, nor a repository inside an ignored folder leads to what the listings leave out.
   */
  async shows(path: string): Promise<boolean> {
    const real = (await this.machine.files.stat({ path }))?.real;
    if (real === undefined || !posix.join(real, "/").startsWith(this.top)) return false;
    const steps = real.slice(this.top.length).split("/").filter(Boolean);
    const listed = steps.map(async (step, index) => {
      const folder = posix.join(this.top, ...steps.slice(0, index), "/");
      return (await this.listing(folder, (name) => name === step)).entries.length > 0;
    });
    return (await Promise.all(listed)).every(Boolean);
  }

  /** The caller must have checked that the review shows the folder `path`. */
  async list(path: string): Promise<FolderListing> {
    const real = (await this.machine.files.stat({ path }))?.real ?? path;
    return this.listing(posix.join(real, "/"), () => true);
  }

  private async listing(folder: string, isWanted: (name: string) => boolean): Promise<FolderListing> {
    const { entries: all, truncated } = await this.machine.files.list({ path: folder });
    const start = folder.startsWith(this.named) ? this.named : this.top;
    const isInHidden = folder.slice(start.length).split("/").some(isHidden);
    const wanted = all.filter(({ name }) => isWanted(name));
    const plain = wanted.flatMap(({ name }) => (isInHidden || isHidden(name) ? [] : name));
    const shown = new Set(plain).difference(plain.length > 0 ? await this.ignoredIn(folder, plain) : new Set());
    const leadsToNamed = (name: string): boolean => this.named.startsWith(`${folder}${name}/`);
    const entries = wanted.flatMap((entry) =>
      shown.has(entry.name) || leadsToNamed(entry.name) ? { ...entry, ignored: false } : [],
    );
    return { entries, truncated, withheld: all.filter(({ name }) => name !== ".git").length - entries.length };
  }

  /** git ignores all of an ignored folder, so if the named folder is ignored, only its own ignore files decide. */
  private async ignoredIn(folder: string, names: string[]): Promise<Set<string>> {
    const { machine, top, named } = this;
    const isInIgnored = named !== top && folder.startsWith(named) && (await isIgnored(machine, named.slice(0, -1)));
    return isInIgnored ? ignoredBelow(machine, named, folder, names) : ignoredIn(machine, folder, names, top);
  }
}

function isHidden(name: string): boolean {
  return name.startsWith(".");
}
