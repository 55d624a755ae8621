import type { VNode } from "preact";
import { useCallback, useLayoutEffect, useRef } from "preact/hooks";
import { AgentFoot } from "../agent/foot.tsx";
import { boxOf } from "../messages/box.ts";
import { useAgentScreen, useHome, useLink, useScreen, useToasts } from "../state/parts.ts";
import { paneKey } from "../state/world.ts";
import { PathOpener } from "../text/markdown.tsx";
import type { PaneContentProps } from "../ui/pane-props.ts";
import { useConversation } from "./conversation.ts";
import { pathWords, Transcript } from "./transcript.tsx";

/** Shows the chat in place of a pane's terminal. */
export function Chat({ at, visible }: PaneContentProps): VNode {
  const link = useLink();
  const screen = useScreen();
  const { attempt } = useToasts();
  const row = useHome().agentIn(paneKey(at));
  const hasOwnScreen = useAgentScreen().row.value === row;
  const conversation = useConversation({ at }, at.machine, visible);
  const heading = boxOf(row?.agent, at);
  const leaving = useRef(false);
  // The pane is focused only after this view unmounts, or the prompt box would take the focus from the terminal.
  useLayoutEffect(() => () => void (leaving.current && screen.focus(at, true)), []);

  const openPath = useCallback(
    (path: string, anchor: string) =>
      screen.showOpened(link.call("cards.open", { at, words: pathWords(path, anchor), how: "right" })),
    [paneKey(at)],
  );

  function toTerminal(): void {
    leaving.current = true;
    attempt(link.call("chat.view", { at, view: "tui" }));
  }

  return (
    <div class="card chat" data-takes-files data-state={conversation.state}>
      <PathOpener.Provider value={openPath}>
        <Transcript
          // The pane's agent was launched for this chat, so a conversation that is not known yet is an empty one.
          conversation={{ ...conversation, unknown: false }}
          placeName={`chat ${paneKey(at)}`}
          agent={row?.agent}
          box={heading.key}
          toTerminal={toTerminal}
        />
      </PathOpener.Provider>
      <AgentFoot
        row={row}
        heading={heading}
        state={conversation.state}
        under="conversation"
        withoutItems={hasOwnScreen || !visible}
        toTerminal={toTerminal}
      />
    </div>
  );
}
