import * as v from "valibot";
import type { KindListing } from "../../cards/kind.ts";
import { BUILT_IN_KINDS } from "../../cards/kinds.ts";
import { cleanCards } from "../../cards/unsaved.ts";
import type { Plugins } from "../../plugins/plugins.ts";
import { type Plugin, SCAN_MS } from "../../plugins/registry.ts";
import { OvviError } from "../../protocol/errors.ts";
import { type Api, call, NoParams, NoResult, stream, typeOnly } from "../../rpc/contract.ts";
import type { OpenServerContext } from "../context.ts";

/** A card kind, as the Plugins page lists it. */
export interface KindRow extends Pick<KindListing, "id" | "name" | "version" | "description" | "source"> {
  state: "built in" | "trusted" | "not trusted" | "broken";
  error?: string;
  /** A value that differs for each successful build. */
  build?: string;
  /** A built-in kind has no folder. `stays` says whether the folder is kept when the plugin is removed. */
  folder?: { path: string; stays: boolean };
}

/** A plugin is named by its folder, since two plugins can claim one id. */
const PluginFolder = v.object({ folder: v.string() });

export const pluginManagerContract = {
  plugins: {
    /** Yields all kinds, at once and again whenever the list changes. */
    list: stream(NoParams, typeOnly<KindRow[]>()),
    trust: call(PluginFolder, NoResult),
    reload: call(PluginFolder, NoResult),
    update: call(PluginFolder, NoResult),
    remove: call(PluginFolder, NoResult),
  },
};

export function pluginManagerApi({
  plugins,
  installer,
  sessionIndex,
  view,
}: OpenServerContext): Api<typeof pluginManagerContract> {
  const loadable = (folder: string): Plugin => inFolder(folder, plugins.registry.scan().plugins);
  function clean<Found extends { id: string }>(plugin: Found): Found {
    cleanCards(plugin.id, sessionIndex, view.windows);
    return plugin;
  }
  return {
    plugins: {
      async *list(_params, signal) {
        let last: KindRow[] = [];
        for await (const _ of plugins.changes.follow(signal, SCAN_MS)) {
          const rows = kindRows(plugins);
          if (!Bun.deepEquals(rows, last)) yield rows;
          last = rows;
        }
      },
      trust: async ({ folder }) => void (await plugins.trust(loadable(folder))),
      reload: async ({ folder }) => void (await plugins.rebuild(clean(loadable(folder)))),
      update: async ({ folder }) => void (await installer.update(clean(loadable(folder)))),
      async remove({ folder }) {
        const scan = plugins.registry.scan();
        plugins.remove(clean(inFolder(folder, [...scan.plugins, ...scan.broken])));
      },
    },
  };
}

function inFolder<Found extends { folder: string }>(folder: string, among: readonly Found[]): Found {
  const found = among.find((plugin) => plugin.folder === folder);
  if (!found) throw new OvviError("plugin_not_found", `the plugin in ${folder} is gone, or cannot load`);
  return found;
}

function kindRows(plugins: Plugins): KindRow[] {
  const { registry } = plugins;
  const scan = registry.scan();
  const placed = (path: string): KindRow["folder"] => ({ path, stays: !registry.holds(path) });
  const row = ({ id, name, version, description, source }: KindListing, state: KindRow["state"]): KindRow => {
    return { id, name, version, description, source, state };
  };
  return [
    ...BUILT_IN_KINDS.map((kind) => row(kind, "built in")),
    ...scan.plugins.map((plugin) => ({
      ...row(plugins.kindOf(plugin), plugin.trusted ? "trusted" : "not trusted"),
      build: plugins.buildCache.current(plugin)?.folder,
      folder: placed(plugin.folder),
    })),
    ...scan.broken.map(({ id, source, error, folder }): KindRow => {
      return { id, name: id, version: "", description: "", source, state: "broken", error, folder: placed(folder) };
    }),
  ];
}
