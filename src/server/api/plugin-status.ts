import { Changes } from "../../async/changes.ts";
import { notFound } from "../../cards/kind.ts";
import { type CardLabel, parseLabel } from "../../cards/label.ts";
import type { CachedBuild } from "../../plugins/build-cache.ts";
import { SCAN_MS } from "../../plugins/registry.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { PaneRef } from "../../session/ref.ts";
import type { OpenServerContext } from "../context.ts";
import { pluginGrant } from "../grants/plugin-grant.ts";
import { PLUGIN_RUNTIME } from "../http/assets.ts";
import { cardFolder } from "./cards.ts";

/** Where a card is, as its plugin is told. */
export interface CardLocation {
  id: string;
  arg: string;
  cwd: string;
  machine: string;
}

/** The reason that a card has no page. `untrusted` is the plugin's folder, if trusting the plugin is the cure. */
export interface PluginFault {
  fault: string;
  untrusted?: string;
}

/** `address` is the address of the plugin's page, and differs for each build. */
export type PluginStatus = { location: CardLocation } & ({ address: string } | PluginFault);

/** Yields the status of a card of the plugin `kind`, at once and at each change. */
export async function* followPluginStatus(
  context: OpenServerContext,
  at: PaneRef,
  kind: string,
  signal: AbortSignal,
): AsyncGenerator<PluginStatus> {
  const { assets, sessionIndex, plugins, grants } = context;
  const runtime = (await assets.get(PLUGIN_RUNTIME))?.bytes ?? new Uint8Array();
  const changes = new Changes();
  let build = buildOrFault(context, kind, at);
  sessionIndex.changes.listen(() => changes.announce(), signal);
  plugins.changes.listen(() => {
    build = buildOrFault(context, kind, at);
    changes.announce();
  }, signal);

  let granted: { folder: string; address: string; over: AbortController } | undefined;
  function addressOf(cached: CachedBuild): string {
    if (granted?.folder === cached.folder) return granted.address;
    granted?.over.abort();
    const over = new AbortController();
    const address = grants.hold(pluginGrant(cached, runtime), AbortSignal.any([signal, over.signal]));
    granted = { folder: cached.folder, address, over };
    return address;
  }

  let told = "";
  for await (const _ of changes.follow(signal, SCAN_MS)) {
    if ("fault" in build) build = buildOrFault(context, kind, at);
    const target = sessionIndex.find(at);
    const card: CardLabel | undefined = parseLabel(target?.pane.label);
    if (!target || card?.kind !== kind) continue;
    const location = { id: card.iid, arg: card.arg, cwd: cardFolder(target), machine: target.session.machine.name };
    const status = { location, ...("fault" in build ? build : { address: addressOf(build) }) };
    if (JSON.stringify(status) === told) continue;
    told = JSON.stringify(status);
    yield status;
  }
}

function buildOrFault(context: OpenServerContext, id: string, at: PaneRef): CachedBuild | PluginFault {
  const { registry, buildCache } = context.plugins;
  try {
    const plugin = registry.scan().plugins.find((plugin) => plugin.id === id);
    // `ovvi card` reports this fault on the card's machine, so it names only what that machine may know.
    const machine = context.sessionIndex.sessionsOf(at.machine)?.machine ?? { remote: true };
    if (!plugin) throw notFound(id, context.catalogue.all(machine).broken);
    if (!plugin.trusted) return { fault: `the plugin ${id} is not trusted yet`, untrusted: plugin.folder };
    return buildCache.current(plugin) ?? { fault: `the plugin ${id} has no build; run \`ovvi plugins reload ${id}\`` };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}
