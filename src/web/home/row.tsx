import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { backgroundWords, isUnseen, STATE_WORDS, waits } from "../../protocol/agent-state.ts";
import { duration } from "../../text/duration.ts";
import { Revealed } from "../pending/revealed.tsx";
import { Pending } from "../pending/table.tsx";
import { useLink, useToasts, useWorld } from "../state/parts.ts";
import type { Row } from "../state/rows.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Reply } from "./reply.tsx";
import { useWays } from "./ways.ts";
import { rowTitle, whatItWorksOn } from "./words.ts";
import "./row.css";

export function RowStatus({ row }: { row: Row }): VNode {
  const world = useWorld();
  if (row.gone) return <span class="status">{world.isFull.value ? "ended" : "has moved on"}</span>;
  if (!row.agent && row.missed.length > 0) return <span class="status">missed</span>;
  const reached = world.machine(row.machine)?.state === "connected";
  return <span class={`status ${reached ? row.state : ""}`}>{reached ? STATE_WORDS[row.state] : "not connected"}</span>;
}

export function HomeRow({ row, now }: { row: Row; now: number }): VNode {
  const link = useLink();
  const { attempt } = useToasts();
  const { key, state, since, items, missed, seen, source, agent } = row;
  const [text, work] = [agent?.text, whatItWorksOn(row)];
  const { terminal, chat } = useWays(row);
  const world = useWorld();
  const isAnswered = world.kept.value.some(({ agentId }) => agentId === key);
  const [opened, setOpened] = useState(false);
  const inTerminal = state === "needs_you" && items.length === 0 && !isAnswered;

  return (
    <article
      class="home-row"
      aria-label={`${rowTitle(row)}, ${STATE_WORDS[state]}`}
      data-row={key}
      data-state={state}
      data-waits={waits(row) || undefined}
      data-quiet={state === "idle" || (seen && (state === "done" || state === "failed")) || undefined}
      tabIndex={-1}
    >
      <header>
        <h3>{rowTitle(row)}</h3>
        <RowStatus row={row} />
        {since !== undefined && (
          <time dateTime={new Date(since).toISOString()} title={new Date(since).toLocaleString()}>
            {duration(now - since)}
          </time>
        )}
        {/* An item with no agent or pane behind it names its own sender. */}
        {(agent || row.placed) && (
          <p class="source">
            {work && <span class="work">{work}</span>}
            {source}
          </p>
        )}
        <div class="ways">
          {isUnseen(row) && (
            <IconButton
              icon="check"
              label="Mark as seen"
              onClick={() => attempt(link.call("agents.seen", { id: key }))}
            />
          )}
          {agent && items.length + missed.length > 0 && !opened && (
            <IconButton icon="comment" label="Write a message" onClick={() => setOpened(true)} />
          )}
          {chat && (
            <Button data-way="c" onClick={chat}>
              Chat
            </Button>
          )}
          {terminal && (
            <Button primary={inTerminal} data-way="t" onClick={terminal}>
              {inTerminal ? "Answer in the terminal" : "Terminal"}
            </Button>
          )}
        </div>
      </header>
      {items.length === 0 && text && (
        <p class="said" data-whole={!world.isFull.value || undefined}>
          {inTerminal ? <Revealed text={text} /> : text}
        </p>
      )}
      {agent?.background && state !== "needs_you" ? <p class="source">{backgroundWords(agent.background)}</p> : null}
      {isAnswered && <p class="source">Your answer is on its way.</p>}
      {inTerminal && !terminal && <p class="source">Answer it in its own terminal, which this window cannot show.</p>}
      {[...items, ...missed].map((item) => (
        <Pending key={item.id} item={item} place="home" />
      ))}
      {agent && <Reply row={row} agent={agent} wanted={items.length + missed.length === 0 || opened} />}
    </article>
  );
}
