import { OvviError } from "../protocol/errors.ts";
import { balancedRatios } from "../session/layout.ts";
import { optional, paneArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";

export const balance = defineCommand({
  name: "balance",
  tool: { idempotent: true },
  summary: "Give a tab's panes equal shares",
  details: "Each run of panes side by side, or stacked, is evened out. The focus stays where it is.",
  args: { pane: optional(paneArgument("A pane of the tab, if not the asking one")) },
  async run({ args, asker, checkCaller }): Promise<{ pane: string; tab: string }> {
    const { session } = args.pane ?? asker;
    // The asker may have moved to another tab since the session was last read.
    const pane = args.pane?.pane ?? (await session.readPane(asker.pane.id));
    if (!pane) throw new OvviError("pane_not_found", `pane ${asker.pane.id} has closed`);
    if (!session.resize) throw new OvviError("failed", `ovvi does not resize the panes of ${session.kind}`);
    await session.resize(pane.tab, (layout) => {
      checkCaller();
      return balancedRatios(layout);
    });
    return { pane: pane.id, tab: pane.tab };
  },
});
