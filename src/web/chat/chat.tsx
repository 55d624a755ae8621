import type { VNode } from "preact";
import { useCallback, useLayoutEffect, useRef } from "preact/hooks";
import { parseFileLine } from "../../text/file-line.ts";
import { useHome, useLink, useScreen, useToasts } from "../state/parts.ts";
import { paneKey } from "../state/world.ts";
import { PathOpener } from "../text/markdown.tsx";
import type { PaneContentProps } from "../ui/pane-props.ts";
import { AgentChat } from "./agent-chat.tsx";

/** Shows the chat in place of a pane's terminal. */
export function Chat({ at, visible }: PaneContentProps): VNode {
  const link = useLink();
  const screen = useScreen();
  const { attempt } = useToasts();
  const agent = useHome()
    .byPane.value.get(paneKey(at))
    ?.find((row) => row.agent?.paneId)?.agent;
  const leaving = useRef(false);
  // The pane is focused only after this view unmounts, or the prompt box would take the focus from the terminal.
  useLayoutEffect(() => () => void (leaving.current && screen.focus(at)), []);

  const openPath = useCallback(
    (path: string, anchor: string) => {
      const words = ["explorer", parseFileLine(`#${anchor}`) ? `${path}#${anchor}` : path];
      screen.showOpened(link.call("cards.open", { at, words, how: "right" }));
    },
    [paneKey(at)],
  );

  function toTerminal(): void {
    leaving.current = true;
    attempt(link.call("chat.view", { at, view: "tui" }));
  }

  return (
    <PathOpener.Provider value={openPath}>
      <AgentChat of={{ at }} machine={at.machine} agent={agent} visible={visible} toTerminal={toTerminal} />
    </PathOpener.Provider>
  );
}
