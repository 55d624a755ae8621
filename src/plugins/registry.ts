import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { type BrokenPlugin, notFound } from "../cards/kind.ts";
import { awaitPermission } from "../machine/local/permission.ts";
import { OvviError } from "../protocol/errors.ts";
import type { PluginRecords } from "../store/plugins.ts";
import { type Manifest, readManifest } from "./manifest.ts";

export const MAX_PLUGINS = 200;
/** Nothing announces a folder that is added or edited by hand, so a view of the plugins rescans this often. */
export const SCAN_MS = 2000;

export interface Plugin {
  id: string;
  folder: string;
  source: string;
  manifest: Manifest;
  trusted: boolean;
}

export interface PluginScan {
  plugins: Plugin[];
  broken: (BrokenPlugin & { folder: string; trusted: boolean })[];
}

export function describeBroken({ folder, error }: PluginScan["broken"][number]): string {
  return `the plugin in ${folder} cannot load: ${error}`;
}

/** Finds the plugins: the folders installed in place, and then those in the plugins folder. */
export class Registry {
  /** Folders about which macOS may be asking the person. It asks again after an upgrade. */
  private readonly asking = new Set<string>();

  constructor(
    readonly folder: string,
    private readonly records: PluginRecords,
    platform = process.platform,
  ) {
    if (platform !== "darwin") return;
    for (const { folder } of records.trusted().filter(({ folder }) => !this.holds(folder))) {
      this.asking.add(folder);
      void awaitPermission(folder).then(() => this.asking.delete(folder));
    }
  }

  /** Reads the disk each time, which takes only a few small files. If two plugins share an id, the first wins. */
  scan(): PluginScan {
    const sources = new Map(this.records.trusted().map(({ folder, source }) => [folder, source]));
    const inPlace = [...sources.keys()].filter((folder) => !this.holds(folder));
    const names = existsSync(this.folder) ? readdirSync(this.folder).sort() : [];
    const held = names
      .filter((name) => !name.startsWith("."))
      .map((name) => `${this.folder}/${name}`)
      .filter((path) => existsSync(path) && statSync(path).isDirectory());
    // Trust must not pass to whatever is put under that name next.
    for (const folder of sources.keys()) if (this.holds(folder) && !held.includes(folder)) this.records.forget(folder);

    const scan: PluginScan = { plugins: [], broken: [] };
    for (const folder of [...inPlace, ...held].slice(0, MAX_PLUGINS)) {
      const source = sources.get(folder) ?? folder;
      const read: ReturnType<typeof readManifest> = this.asking.has(folder)
        ? { fault: "macOS is asking whether ovvi may read its folder" }
        : readManifest(folder);
      const id = "manifest" in read ? read.manifest.ovvi.id : (read.id ?? basename(folder));
      const first = scan.plugins.find((plugin) => plugin.id === id);
      const trusted = sources.has(folder);
      if ("fault" in read) scan.broken.push({ id, source, folder, trusted, error: read.fault });
      else if (first) scan.broken.push({ id, source, folder, trusted, error: `its id is taken by ${first.folder}` });
      else scan.plugins.push({ id, folder, source, manifest: read.manifest, trusted });
    }
    return scan;
  }

  find(id: string): Plugin {
    const { plugins, broken } = this.scan();
    const plugin = plugins.find((plugin) => plugin.id === id);
    if (plugin) return plugin;
    const absent = notFound(id, broken);
    // A manifest that cannot be read does not tell its id, so any broken plugin may be the one that is meant.
    const suspects = broken.some((other) => other.id === id) ? [] : broken.filter(({ trusted }) => trusted);
    throw new OvviError("plugin_not_found", [absent.message, ...suspects.map(describeBroken)].join("\n"));
  }

  /** Whether the folder is ours to delete. */
  holds(folder: string): boolean {
    return dirname(folder) === this.folder;
  }
}
