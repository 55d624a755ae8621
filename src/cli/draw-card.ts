import { localMachine } from "../machine/local/index.ts";
import { OvviError } from "../protocol/errors.ts";
import { runCardTerminal } from "../tui/draw.ts";
import { defineVerb } from "./verb.ts";

export const drawCard = defineVerb({
  name: "draw-card",
  summary: "Draw the card that this herdr pane's label names",
  args: {},
  async run(_args, env) {
    const { HERDR_SOCKET_PATH: socket, HERDR_PANE_ID: pane } = env;
    const { stdin: input, stdout: output } = process;
    if (!socket || !pane || !input.isTTY || !output.isTTY) {
      throw new OvviError("usage", "this runs on the terminal of a card's pane in herdr; see `ovvi help open`");
    }
    const stop = new AbortController();
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop.abort());
    // Drawing a card never uses the mailbox, and only the mailbox needs a listener's id.
    const machine = localMachine({ env, listener: "", executable: process.execPath, warn: () => {} });
    await runCardTerminal({ machine, socket, pane, input, output }, stop);
    return 0;
  },
});
