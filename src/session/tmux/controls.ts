import { OvviError } from "../../protocol/errors.ts";
import type { Controls } from "../controls.ts";
import { readForegrounds } from "./foreground.ts";
import { paste, writeBytes } from "./keys.ts";
import type { TmuxServer } from "./server.ts";

/** The bytes of each key, by the name that the agents' adapters use. */
const KEYS: Record<string, string> = { enter: "\r", esc: "\x1b", "ctrl+c": "\x03", i: "i" };

export function tmuxControls({ run, machine }: TmuxServer): Controls {
  const type = (pane: string, text: string): Promise<void> => writeBytes(run, pane, Buffer.from(text));
  return {
    type: (pane, line) => type(pane, `${line}\r`),
    paste: (pane, text) => paste(run, pane, text),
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
