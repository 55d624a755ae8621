import { parseLabel } from "../cards/label.ts";
import { OvviError } from "../protocol/errors.ts";
import { refOf } from "../session/ref.ts";
import { flag, paneArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import { consentIfPlugin, NO_WINDOW } from "./consent.ts";

interface FloatResult {
  existing: boolean;
  floating: true;
  onTop: boolean;
  pane: string;
}

export const float = defineCommand({
  name: "float",
  summary: "Float a pane over the person's window",
  details: "It stays in sight whichever tab they choose, and takes no focus. One that floats already is raised.",
  args: { pane: paneArgument("The pane to float"), onTop: flag("Keep it above the other floats") },
  async run(context): Promise<FloatResult> {
    const { args, view } = context;
    const { pane, onTop } = args;
    if (view.windows.count === 0) throw new OvviError("failed", NO_WINDOW);
    const card = parseLabel(pane.pane.label);
    if (card) await consentIfPlugin(context, card);
    const existing = view.floats.get(refOf(pane));
    const stays = onTop || existing?.onTop === true;
    view.floats.raise(refOf(pane), stays);
    return { existing: existing !== undefined, floating: true, onTop: stays, pane: pane.pane.id };
  },
});
