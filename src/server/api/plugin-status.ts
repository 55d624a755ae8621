import { Changes } from "../../async/changes.ts";
import { type Card, parseLabel } from "../../cards/label.ts";
import type { Shelved } from "../../plugins/build-cache.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { PaneRef } from "../../session/ref.ts";
import type { ServedParts } from "../context.ts";
import { pluginSite } from "../grants/plugin-grant.ts";
import { PLUGIN_RUNTIME } from "../http/assets.ts";
import { folderOf } from "./cards.ts";

/** Where a card is, as its plugin is told. */
export interface Place {
  id: string;
  arg: string;
  cwd: string;
  machine: string;
}

/** Why a card has no page. With `untrusted`, the plugin's folder, the person can change that. */
export interface Obstacle {
  fault: string;
  untrusted?: string;
}

/** `address` is that of the page, and differs for each build. */
export type Standing = { place: Place } & ({ address: string } | Obstacle);

/** What a card of the plugin `kind` has to show, at once and at each change. */
export async function* followStanding(
  parts: ServedParts,
  at: PaneRef,
  kind: string,
  signal: AbortSignal,
): AsyncGenerator<Standing> {
  const { assets, atlas, plugins, grants } = parts;
  const changes = new Changes();
  let build = buildOf(parts, kind);
  atlas.changes.listen(() => changes.announce(), signal);
  plugins.changes.listen(() => {
    build = buildOf(parts, kind);
    changes.announce();
  }, signal);

  let granted: { folder: string; address: string; over: AbortController } | undefined;
  function addressOf(shelved: Shelved): string {
    if (granted?.folder === shelved.folder) return granted.address;
    granted?.over.abort();
    const over = new AbortController();
    const runtime = assets.get(PLUGIN_RUNTIME)?.bytes ?? new Uint8Array();
    const address = grants.hold(pluginSite(shelved, runtime), AbortSignal.any([signal, over.signal]));
    granted = { folder: shelved.folder, address, over };
    return address;
  }

  let told = "";
  for await (const _ of changes.follow(signal)) {
    const target = atlas.find(at);
    const card: Card | undefined = parseLabel(target?.pane.label);
    if (!target || card?.kind !== kind) continue;
    const place = { id: card.iid, arg: card.arg, cwd: folderOf(target), machine: target.session.machine.name };
    const standing = { place, ...("fault" in build ? build : { address: addressOf(build) }) };
    if (JSON.stringify(standing) === told) continue;
    told = JSON.stringify(standing);
    yield standing;
  }
}

function buildOf({ plugins: { registry, shelf } }: ServedParts, id: string): Shelved | Obstacle {
  try {
    const plugin = registry.find(id);
    if (!plugin.trusted) return { fault: `the plugin ${id} is not trusted yet`, untrusted: plugin.folder };
    return shelf.current(plugin) ?? { fault: `the plugin ${id} has no build; run \`ovvi plugins reload ${id}\`` };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}
