import { OvviError } from "../protocol/errors.ts";
import { refOf } from "../session/ref.ts";
import { flag, paneArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";

interface FloatResult {
  existing: boolean;
  floating: true;
  onTop: boolean;
  pane: string;
}

export const NO_WINDOW = "no window is open; the person opens one with `ovvi window`";

export const float = defineCommand({
  name: "float",
  summary: "Float a pane over the person's window",
  details: "It stays in sight whichever tab they choose, and takes no focus. One that floats already is raised.",
  args: { pane: paneArgument("The pane to float"), onTop: flag("Keep it above the other floats") },
  run({ args: { pane, onTop }, view }): FloatResult {
    if (view.windows.count === 0) throw new OvviError("failed", NO_WINDOW);
    const existing = view.floats.get(refOf(pane));
    const stays = onTop || existing?.onTop === true;
    view.floats.raise(refOf(pane), stays);
    return { existing: existing !== undefined, floating: true, onTop: stays, pane: pane.pane.id };
  },
});
