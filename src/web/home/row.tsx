import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { backgroundWords, isUnseen, STATE_WORDS, waits } from "../../protocol/agent-state.ts";
import { ChangesButton } from "../agent/change-count.tsx";
import { AgentFacts } from "../agent/facts.tsx";
import { RowStanding } from "../agent/row-status.tsx";
import { RowTitle } from "../agent/row-title.tsx";
import { Revealed } from "../pending/revealed.tsx";
import { Pending } from "../pending/table.tsx";
import { terminalOf } from "../state/agent-screen.ts";
import { focusAgentScreen } from "../state/focus.ts";
import { useAgentScreen, useBrowserState, useLink, useScreen, useToasts, useWorld } from "../state/parts.ts";
import type { Row } from "../state/rows.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { LastMessage } from "./last-message.tsx";
import { Reply } from "./reply.tsx";
import "./row.css";

export function HomeRow({ row }: { row: Row }): VNode {
  const link = useLink();
  const world = useWorld();
  const screen = useScreen();
  const agentScreen = useAgentScreen();
  const { phone } = useBrowserState();
  const { attempt } = useToasts();
  const { key, title, state, items, missed, agent, placed } = row;
  const isFull = world.isFull.value;
  const isAnswered = world.kept.value.some(({ agentId }) => agentId === key);
  const inTerminal = state === "needs_you" && items.length === 0 && !isAnswered;
  const [replies, setReplies] = useState(0);
  const text = items.length === 0 && agent?.text !== agent?.title ? agent?.text : undefined;
  const name = row.differsAt ? <RowTitle row={row} /> : title;

  function open(): void {
    agentScreen.open(row);
    focusAgentScreen();
  }
  function toTerminal(): void {
    const own = terminalOf(row);
    if (own) agentScreen.choose(row, "terminal");
    else if (placed) screen.showInTab(placed.at);
    if (own && !phone.value) screen.focus(own.at, false);
  }

  return (
    <article
      class="home-row"
      aria-label={`${title}, ${STATE_WORDS[state]}`}
      data-row={key}
      data-state={state}
      data-waits={waits(row) || undefined}
      tabIndex={-1}
    >
      <header>
        <h3 title={title}>
          {agent && isFull ? (
            <button type="button" data-way="c" onClick={open}>
              {name}
            </button>
          ) : (
            name
          )}
        </h3>
        {/* An item with no agent behind it names its own sender. */}
        {agent && <AgentFacts agent={agent} />}
        <RowStanding row={row} />
        <div class="ways">
          <ChangesButton row={row} />
          {agent && <IconButton icon="comment" label="Reply" data-way="r" onClick={() => setReplies(replies + 1)} />}
          {placed && !inTerminal && <IconButton icon="terminal" label="Terminal" data-way="t" onClick={toTerminal} />}
          {isUnseen(row) && (
            <IconButton
              icon="check"
              label="Mark as seen"
              data-way="s"
              onClick={() => attempt(link.call("agents.seen", { id: key }))}
            />
          )}
        </div>
      </header>
      {text &&
        (state === "done" ? (
          <LastMessage text={text} goesOn={agent?.cut ?? false} />
        ) : (
          <p class="said">{inTerminal ? <Revealed text={text} /> : text}</p>
        ))}
      {agent?.background && state !== "needs_you" ? <p class="source">{backgroundWords(agent.background)}</p> : null}
      {isAnswered && <p class="source">Your answer is on its way.</p>}
      {inTerminal && !placed && <p class="source">Answer it in its own terminal, which this window cannot show.</p>}
      {inTerminal && placed && (
        <Button primary data-way="t" onClick={toTerminal}>
          Answer in the terminal
        </Button>
      )}
      {[...items, ...missed].map((item) => (
        <Pending key={item.id} item={item} place="home" />
      ))}
      {agent && (
        <Reply row={row} agent={agent} asked={replies} offered={!isFull && items.length + missed.length === 0} />
      )}
    </article>
  );
}
