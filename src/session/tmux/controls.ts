import { pause } from "../../async/abort.ts";
import { OvviError } from "../../protocol/errors.ts";
import type { Controls } from "../controls.ts";
import { readForegrounds } from "./foreground.ts";
import { paste, writeBytes } from "./keys.ts";
import type { TmuxServer } from "./server.ts";

/** Enter waits this long, because an agent treats an Enter that arrives with a paste as part of the paste. */
const ENTER_MS = 300;

/** The bytes of each key, by the name that the agents' adapters use. */
const KEYS: Record<string, string> = { esc: "\x1b", "ctrl+c": "\x03" };

export function tmuxControls({ run, machine }: TmuxServer): Controls {
  const type = (pane: string, text: string): Promise<void> => writeBytes(run, pane, Buffer.from(text));
  return {
    type: (pane, line) => type(pane, `${line}\r`),
    async prompt(pane, text) {
      await paste(run, pane, text);
      await pause(ENTER_MS);
      await type(pane, "\r");
    },
    async press(pane, keys) {
      const unknown = keys.find((key) => !KEYS[key]);
      if (unknown) throw new OvviError("failed", `ovvi cannot press ${unknown} in tmux`);
      await type(pane, keys.map((key) => KEYS[key]).join(""));
    },
    screen: (pane) => run(["capture-pane", "-p", "-t", pane]),
    styledScreen: (pane) => run(["capture-pane", "-pe", "-t", pane]),
    async foreground(pane) {
      const tty = await run(["has-session", "-t", pane], ["display-message", "-p", "-t", pane, "#{pane_tty}"]);
      return (await readForegrounds(machine, [tty.trim()]))[0] ?? { processes: [] };
    },
  };
}
