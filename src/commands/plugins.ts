import type { BrokenPlugin, KindListing } from "../cards/kind.ts";
import { columns, oneLine } from "../protocol/text.ts";
import { option, textArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";

export type PluginEntry = BrokenPlugin | (Omit<KindListing, "log"> & { log?: string | null; default?: boolean });

/** The log is a file on the listener's computer, so a remote machine is not told of it. */
export function pluginEntry(kind: KindListing, remote: boolean): PluginEntry {
  const { id, name, icon, description, version, opens, chooser, source, log } = kind;
  const listing = { id, name, icon, description, version, opens, chooser, source };
  return remote ? listing : { ...listing, log };
}

export function describeEntries(entries: readonly PluginEntry[]): string {
  const about = (entry: PluginEntry): string =>
    "error" in entry
      ? `broken: ${entry.error}`
      : `${entry.description || entry.name}${entry.default ? " (default)" : ""}`;
  return columns(entries.map((entry) => [entry.id, entry.source, about(entry)].map(oneLine)));
}

export const plugins = defineCommand({
  name: "plugins",
  summary: "List the kinds of card",
  details: "`browser`, `explorer` and `git` are built in. A plugin that cannot load is listed with its error.",
  readOnly: true,
  args: { for: option({ ...textArgument("Only those that open it, the best first"), placeholder: "path or URL" }) },
  async run({ args, asker, catalogue }): Promise<PluginEntry[]> {
    const { remote } = asker.machine;
    if (args.for !== undefined) {
      const openers = await catalogue.openers(args.for, asker);
      return openers.map((kind, at) => ({ ...pluginEntry(kind, remote), default: at === 0 }));
    }
    const { kinds, broken } = catalogue.all(asker.machine);
    return [...kinds.map((kind) => pluginEntry(kind, remote)), ...broken];
  },
  text: describeEntries,
});
