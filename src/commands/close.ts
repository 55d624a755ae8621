import { checkListed } from "../cards/card-placer.ts";
import { OvviError } from "../protocol/errors.ts";
import { refOf } from "../session/ref.ts";
import { paneArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";

export const close = defineCommand({
  name: "close",
  summary: "Close a card",
  details: "It closes no terminal, and no card with unsaved edits. The card's comments are kept.",
  tool: { destructive: true },
  args: { pane: paneArgument("The card's pane") },
  async run({ args: { pane: target }, view, cardPlacer }): Promise<{ pane: string }> {
    const { id } = target.pane;
    checkListed(target);
    if (view.windows.problem(refOf(target)).dirty)
      throw new OvviError("dirty", `the card in pane ${id} has unsaved edits`);
    await cardPlacer.close(target);
    return { pane: id };
  },
});
