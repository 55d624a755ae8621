import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { messageOf, OvviError } from "../protocol/errors.ts";
import { build, canBuild, entryPath } from "./build.ts";
import { installDependencies } from "./dependencies.ts";
import { type Manifest, readManifest } from "./manifest.ts";
import type { Plugins } from "./plugins.ts";
import { MAX_PLUGINS, type Plugin } from "./registry.ts";
import { fetchSource, findSource, type PluginSource } from "./source.ts";
import { lastLines, type Tools } from "./tools.ts";

/** Installs and updates plugins. All but the last step happens in a staging folder that is always removed. */
export class Installer {
  private readonly stagingName: string;

  constructor(
    private readonly plugins: Plugins,
    private readonly tools: Tools,
    listener: string,
  ) {
    // Staging is beside the plugins, so that moving one in is a rename. Two listeners can share the plugins folder.
    this.stagingName = `.staging-${listener}-`;
  }

  /** Removes the staging folders that a killed listener left behind. */
  sweep(): void {
    const { folder } = this.plugins.registry;
    const left = existsSync(folder) ? readdirSync(folder).filter((name) => name.startsWith(this.stagingName)) : [];
    for (const name of left) rmSync(`${folder}/${name}`, { recursive: true, force: true });
  }

  checkSource({ text }: PluginSource): void {
    this.checkNew((other) => other.source === text && other.trusted === true, text);
  }

  /** `confirm` is called before any of the package's code runs. */
  install(source: PluginSource, confirm: (manifest: Manifest) => Promise<void>): Promise<Plugin> {
    return this.staged(source, async (folder, manifest, staging) => {
      const { id } = manifest.ovvi;
      const home = "folder" in source ? folder : `${this.plugins.registry.folder}/${id}`;
      // A folder that was put among the plugins by hand does not conflict with itself.
      const check = (): void =>
        this.checkNew((other) => other.folder !== folder && (other.id === id || other.folder === home), id);
      check();
      await confirm(manifest);
      await this.prepare(source, folder, manifest, staging);
      check();
      return this.plugins.adopt(
        { id, folder: home, source: source.text, manifest, trusted: true },
        entryPath(folder, manifest),
        () => {
          if (folder !== home) renameSync(folder, home);
        },
      );
    });
  }

  /** Fetches the plugin again from its source. The person has agreed, in the window, to lose its folder's contents. */
  async update(plugin: Plugin): Promise<Plugin> {
    const source = await findSource(plugin.source, "/");
    if ("folder" in source) throw new OvviError("bad_argument", `${plugin.id} is a folder of yours; reload it instead`);
    return this.staged(source, async (folder, manifest, staging) => {
      if (manifest.ovvi.id !== plugin.id)
        throw new OvviError("failed", `${source.text} is now ${manifest.ovvi.id}, not ${plugin.id}`);
      await this.prepare(source, folder, manifest, staging);
      return this.plugins.adopt({ ...plugin, manifest }, entryPath(folder, manifest), () => {
        renameSync(plugin.folder, `${staging}/old`);
        renameSync(folder, plugin.folder);
      });
    });
  }

  private checkNew(
    isSame: (other: { id: string; folder: string; source: string; trusted?: boolean }) => boolean,
    what: string,
  ): void {
    const { plugins, broken } = this.plugins.registry.scan();
    const same = [...plugins, ...broken].find(isSame);
    if (same) throw new OvviError("bad_argument", `${what} is installed already, at ${same.folder}`);
    if (plugins.length + broken.length >= MAX_PLUGINS)
      throw new OvviError("failed", `there are ${MAX_PLUGINS} plugins already`);
  }

  private async staged(
    source: PluginSource,
    job: (folder: string, manifest: Manifest, staging: string) => Promise<Plugin>,
  ): Promise<Plugin> {
    mkdirSync(this.plugins.registry.folder, { recursive: true });
    const staging = mkdtempSync(`${this.plugins.registry.folder}/${this.stagingName}`);
    try {
      const folder = await fetchSource(source, staging, this.tools);
      const read = readManifest(folder);
      if ("fault" in read) throw new OvviError("bad_argument", `${source.text} is not a plugin: ${read.fault}`);
      return await job(folder, read.manifest, staging);
    } finally {
      rmSync(staging, { recursive: true, force: true });
    }
  }

  /** Installs dependencies and builds. Only an entry published on npm is used as it is, as any other may be stale. */
  private async prepare(source: PluginSource, folder: string, manifest: Manifest, staging: string): Promise<void> {
    const fetched = folder.startsWith(staging);
    const building = canBuild(folder, manifest) && !("npm" in source && existsSync(`${folder}/${manifest.ovvi.entry}`));
    const hadModules = existsSync(`${folder}/node_modules`);
    try {
      await installDependencies(folder, manifest, this.tools, { building, staging: fetched ? staging : undefined });
      const outcome = building ? await build(folder, manifest, this.tools) : undefined;
      if (outcome?.ok === false)
        throw new OvviError("build_failed", `${manifest.ovvi.id} did not build:\n${lastLines(outcome)}`);
      entryPath(folder, manifest);
    } catch (error) {
      // A folder that is installed in place is the person's own.
      if (!hadModules) rmSync(`${folder}/node_modules`, { recursive: true, force: true });
      throw error instanceof OvviError ? error : new OvviError("failed", `${manifest.ovvi.id}: ${messageOf(error)}`);
    }
  }
}
