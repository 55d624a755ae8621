import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Changes } from "../async/changes.ts";
import { Semaphore } from "../async/semaphore.ts";
import type { BrokenPlugin, CardKind } from "../cards/kind.ts";
import { KIND_ID } from "../cards/label.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import type { PluginRecords } from "../store/plugins.ts";
import { build, canBuild, entryPath } from "./build.ts";
import type { BuildCache } from "./build-cache.ts";
import { installDependencies } from "./dependencies.ts";
import { kindOf } from "./kind.ts";
import { isReserved } from "./manifest.ts";
import type { Plugin, Registry } from "./registry.ts";
import { templateFiles } from "./template.ts";
import { lastLines, type Tools } from "./tools.ts";

/** Creates, trusts, builds and removes the plugins on the listener's computer. */
export class Plugins {
  /** Fires when a plugin is added, removed, trusted or rebuilt. */
  readonly changes = new Changes();
  /** Each folder has its own lock, so that it builds once at a time and holds up no other folder. */
  private readonly builds = new Map<string, Semaphore>();

  constructor(
    readonly registry: Registry,
    readonly buildCache: BuildCache,
    private readonly records: PluginRecords,
    private readonly tools: Tools,
  ) {}

  kinds(): { kinds: CardKind[]; broken: BrokenPlugin[] } {
    const { plugins, broken } = this.registry.scan();
    return {
      kinds: plugins.map((plugin) => this.kindOf(plugin)),
      broken: broken.map(({ id, source, error }) => ({ id, source, error })),
    };
  }

  kindOf(plugin: Plugin): CardKind {
    return kindOf(plugin, this.buildCache.logOf(plugin.id));
  }

  /** Creates a plugin from the template. Its id is its name in lower case, with dashes. */
  async create(name: string): Promise<Plugin> {
    const id = name
      .normalize("NFKD")
      .toLowerCase()
      .replace(/\p{M}/gu, "")
      .replace(/[^a-z0-9]+/g, "-")
      .replace(/^-|-$/g, "");
    if (!KIND_ID.test(id)) throw new OvviError("failed", "a plugin's name needs 1 to 64 letters a-z or digits");
    const folder = `${this.registry.folder}/${id}`;
    if (isReserved(id) || existsSync(folder) || this.registry.scan().plugins.some((plugin) => plugin.id === id)) {
      throw new OvviError("failed", `the name ${id} is taken`);
    }
    try {
      for (const [path, text] of Object.entries(templateFiles(id, name.trim()))) {
        mkdirSync(dirname(`${folder}/${path}`), { recursive: true });
        writeFileSync(`${folder}/${path}`, text);
      }
      return await this.trust(this.registry.find(id));
    } catch (error) {
      this.remove({ id, folder });
      throw error;
    }
  }

  async trust(plugin: Plugin): Promise<Plugin> {
    const trusted = { ...plugin, trusted: true };
    this.records.trust(plugin);
    await this.rebuild(trusted);
    return trusted;
  }

  /** Returns whether there was anything to build. A failed build leaves the last good build in the cache. */
  async rebuild(plugin: Plugin): Promise<boolean> {
    const { id, folder, manifest, trusted } = plugin;
    if (!trusted)
      throw new OvviError(
        "failed",
        `${id} is not trusted yet; the person trusts it in its card, or on the window's Plugins page`,
      );
    const lock = this.builds.get(folder) ?? new Semaphore(1);
    this.builds.set(folder, lock);
    try {
      const built = await lock.run(async () => {
        await installDependencies(folder, manifest, this.tools, { building: canBuild(folder, manifest) });
        const outcome = await build(folder, manifest, this.tools);
        if (outcome?.ok === false) throw new Error(`\n${lastLines(outcome)}`);
        this.buildCache.put(plugin, entryPath(folder, manifest));
        return outcome !== undefined;
      });
      this.buildCache.log(id, `loaded ${manifest.version}`);
      return built;
    } catch (error) {
      const message = `${id} did not build: ${messageOf(error)}`.replace(": \n", ":\n");
      this.buildCache.log(id, message);
      throw new OvviError("build_failed", message);
    } finally {
      this.changes.announce();
    }
  }

  /** Finishes an install. `moveIn` puts the plugin's folder in place. */
  adopt(plugin: Plugin, entry: string, moveIn: () => void): Plugin {
    this.buildCache.put(plugin, entry);
    moveIn();
    this.records.trust(plugin);
    this.buildCache.log(plugin.id, `installed ${plugin.manifest.version} from ${plugin.source}`);
    this.changes.announce();
    return plugin;
  }

  /** A folder that was installed in place stays. */
  remove(plugin: Pick<Plugin, "id" | "folder">): void {
    const { id, folder } = plugin;
    this.records.forget(folder);
    this.buildCache.drop(plugin);
    if (this.registry.holds(folder)) rmSync(folder, { recursive: true, force: true });
    // The removed plugin may have been a broken duplicate of a plugin that stays.
    if (!this.registry.scan().plugins.some((other) => other.id === id)) {
      this.records.forgetStates(id);
      this.buildCache.dropLog(id);
    }
    this.changes.announce();
  }
}
