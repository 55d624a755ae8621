import type { Kind, Listing } from "../cards/kind.ts";
import { columns, oneLine } from "../protocol/text.ts";
import { option, textArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";

type Entry = Omit<Listing, "log"> & { log?: string | null; default?: boolean };

/** The log is a file of the listener's computer, which is nothing to another machine. */
export function entryOf({ resolve: _, log, ...listing }: Kind, remote: boolean): Entry {
  return remote ? listing : { ...listing, log };
}

export const plugins = defineCommand({
  name: "plugins",
  summary: "List the kinds of card",
  details: "`browser`, `explorer` and `git` are built in.",
  args: { for: option({ ...textArgument("Only those that open it, the best first"), placeholder: "path or URL" }) },
  async run({ args, asker, catalogue }): Promise<Entry[]> {
    const { remote } = asker.machine;
    if (args.for === undefined) return catalogue.all().map((kind) => entryOf(kind, remote));
    return (await catalogue.openers(args.for, asker)).map((kind, at) => ({
      ...entryOf(kind, remote),
      default: at === 0,
    }));
  },
  text: (entries) =>
    columns(
      entries.map((entry) =>
        [entry.id, entry.source, `${entry.description}${entry.default ? " (default)" : ""}`].map(oneLine),
      ),
    ),
});
