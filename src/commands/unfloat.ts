import { OvviError } from "../protocol/errors.ts";
import { refOf } from "../session/ref.ts";
import { paneArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";

export const unfloat = defineCommand({
  name: "unfloat",
  summary: "Return a floating pane to its tab",
  details: "The pane goes on running.",
  args: { pane: paneArgument("The pane that floats") },
  run({ args: { pane: target }, view }): { floating: false; pane: string } {
    const { id } = target.pane;
    if (view.floats.delete(refOf(target))) return { floating: false, pane: id };
    throw new OvviError("not_floating", `pane ${id} is not floating`);
  },
});
