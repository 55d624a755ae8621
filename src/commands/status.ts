import { OvviError } from "../protocol/errors.ts";
import { flag } from "./arguments.ts";
import { defineCommand } from "./command.ts";

/** This declaration exists only for help. The client answers `status` itself, so it works with no listener. */
export const status = defineCommand({
  name: "status",
  summary: "Tell whether an ovvi follows this pane, and shows it",
  details: "Exits 3 when none follows it. It sends no request, so it is quick with no listener too.",
  readOnly: true,
  args: { watch: flag("Keep running, and print a line of JSON on each change") },
  run(): never {
    throw new OvviError("usage", "status is the client's own command, and is not sent to a listener");
  },
});
