import type { ComponentChildren, VNode } from "preact";
import type { AgentView } from "../../agents/view.ts";
import type { AgentState } from "../../protocol/agent-state.ts";
import type { DraftHeading } from "../../store/drafts.ts";
import { counted } from "../../text/count.ts";
import { pressInList } from "../home/keys.ts";
import { Composer } from "../messages/composer.tsx";
import { Revealed } from "../pending/revealed.tsx";
import { Pending } from "../pending/table.tsx";
import { useLink, useScreen, useSelection, useToasts, useWorld } from "../state/parts.ts";
import type { Row } from "../state/rows.ts";
import { Button } from "../ui/button.tsx";
import "./foot.css";

interface Props {
  /** It is absent while a pane has no agent. */
  row?: Row;
  heading: DraftHeading;
  state: AgentState | undefined;
  /** What is above: the agent's conversation, its terminal, or one of its cards. */
  under: "conversation" | "terminal" | "card";
  /** How many unsent comments the card above has. Its own box sends them, and so stands in for the message box. */
  comments?: number;
  /** Leaves out the items, because another part of the screen shows them. */
  withoutItems?: boolean;
  toTerminal?(): void;
  children?: ComponentChildren;
}

/** What an agent waits for, to be answered in place, and the box in which the person writes to it. */
export function AgentFoot({ row, heading, state, under, comments, withoutItems, toTerminal, children }: Props): VNode {
  const world = useWorld();
  const inView = useScreen().inView.value;
  const atHome = useSelection().home.value;
  const { agent, items = [], missed = [] } = row ?? {};
  const isOnCard = (id: string): boolean => inView.some(({ pane }) => pane.review === id);
  const asked = withoutItems || atHome ? [] : [...items, ...missed].filter(({ id }) => !isOnCard(id));
  const isAnswered = world.kept.value.some(({ agentId }) => agentId === row?.key);
  const hasDialog = state === "needs_you" && items.length === 0 && !isAnswered;

  return (
    <footer class="agent-foot" data-under={under} data-takes-files data-region tabIndex={-1}>
      {asked.length > 0 && (
        <section class="agent-items" aria-label="What it asks" data-steady onKeyDown={pressInList}>
          {asked.map((item) => (
            <Pending key={item.id} item={item} place="home" />
          ))}
        </section>
      )}
      {isAnswered && <p class="source">Your answer is on its way.</p>}
      {hasDialog && under !== "terminal" && (
        <div class="banner" role="status">
          <p>
            <b>{agent?.program ?? "The agent"} needs you</b> in its terminal
            {toTerminal ? "." : ", which this window cannot show."} {agent?.text && <Revealed text={agent.text} />}
          </p>
          {toTerminal && (
            <Button primary onClick={toTerminal}>
              Show the terminal
            </Button>
          )}
        </div>
      )}
      {hasDialog && under === "terminal" && agent && !agent.title && <Opening agent={agent} />}
      {children}
      <div class="agent-box" data-yields={Boolean(comments) || undefined}>
        {comments ? <p class="source">This message goes without your {counted(comments, "comment")}.</p> : null}
        <Composer
          agent={agent}
          heading={heading}
          stops={state === "working" && agent?.paneId !== undefined}
          offersReplies={under !== "terminal"}
        />
      </div>
    </footer>
  );
}

/** Says why a terminal stands in for a conversation that has not begun. */
function Opening({ agent: { id, program, text, unstarted } }: { agent: AgentView }): VNode {
  const link = useLink();
  const { attempt } = useToasts();
  return (
    <div class="banner" role="status" data-steady>
      <p>
        {text || `${program} asks something before it begins.`}{" "}
        {unstarted ? "The terminal above shows why." : "Answer it in the terminal above."}
      </p>
      {unstarted && (
        <Button primary onClick={() => attempt(link.call("tasks.startAgain", { agent: id }))}>
          Start it again
        </Button>
      )}
    </div>
  );
}
