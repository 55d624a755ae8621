import type { VNode } from "preact";
import { useCallback, useLayoutEffect, useRef, useState } from "preact/hooks";
import { isAtRest } from "../../protocol/agent-state.ts";
import { parseFileLine } from "../../text/file-line.ts";
import { useLink, useScreen, useToasts } from "../state/parts.ts";
import { paneKey } from "../state/world.ts";
import { PathOpener } from "../text/markdown.tsx";
import { Button } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import type { PaneContentProps } from "../ui/pane-props.ts";
import { PromptComposer } from "./composer.tsx";
import { useConversation } from "./conversation.ts";
import { ReadFault } from "./fault.tsx";
import { Log } from "./log.tsx";
import "./chat.css";

/** Shows an agent's conversation, with a box for writing to the agent. */
export function Chat({ at, pane, visible }: PaneContentProps): VNode {
  const link = useLink();
  const screen = useScreen();
  const { attempt } = useToasts();
  const { entries, state, fault, retry, older } = useConversation({ at }, at.machine, visible);
  const [sent, setSent] = useState(0);
  const agent = pane.chat?.agent ?? "";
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

  function body(): VNode {
    if (entries && (entries.length > 0 || older || state === "working"))
      return <Log placeName={`chat ${paneKey(at)}`} entries={entries} older={older} state={state} sent={sent} />;
    if (state === "starting" || state === "ended") {
      return (
        <EmptyState title={state === "ended" ? `${agent} is not running` : `Starting ${agent}…`}>
          {state === "ended" && <p>It has quit, or the shell has not started it yet. The terminal shows why.</p>}
          <Button onClick={toTerminal}>Show the terminal</Button>
        </EmptyState>
      );
    }
    if (!entries || !isAtRest(state) || fault) return <div class="log" />;
    return (
      <EmptyState title="No messages yet">
        <p>Write to {agent} below. Enter sends, and Shift+Enter starts a new line.</p>
      </EmptyState>
    );
  }

  return (
    <div class="card chat" data-takes-files data-state={state}>
      <ReadFault fault={fault} retry={retry} />
      <PathOpener.Provider value={openPath}>{body()}</PathOpener.Provider>
      <footer>
        {state === "needs_you" && (
          <div class="banner" role="status">
            <p>
              <b>{agent} needs you.</b> Answer it in the terminal.
            </p>
            <Button primary onClick={toTerminal}>
              Show the terminal
            </Button>
          </div>
        )}
        <PromptComposer at={at} agent={agent} state={state} onSent={() => setSent((sent) => sent + 1)} />
      </footer>
    </div>
  );
}
