import type { VNode } from "preact";
import { useCallback } from "preact/hooks";
import type { ReachableAgent } from "../../agents/messages/views.ts";
import { boxOf } from "../messages/box.ts";
import { NotConnected } from "../shell/outage.tsx";
import { useBrowserState, useLink, useScreen, useWorld } from "../state/parts.ts";
import type { Row } from "../state/rows.ts";
import { PathOpener } from "../text/markdown.tsx";
import { useConversation } from "./conversation.ts";
import { pathWords, Transcript } from "./transcript.tsx";

interface Props {
  row: Row;
  agent: ReachableAgent;
  toTerminal?(): void;
}

/** The first tab of an agent's screen. */
export function AgentConversation({ row, agent, toTerminal }: Props): VNode {
  const link = useLink();
  const screen = useScreen();
  const machine = useWorld().machine(row.machine);
  const conversation = useConversation({ agent: row.key }, row.machine, useBrowserState().visible.value);
  const state = agent.paused ? "idle" : agent.state;
  const openPath = useCallback(
    (path: string, anchor: string) =>
      screen.showOpened(link.call("cards.open", { agent: row.key, words: pathWords(path, anchor) })),
    [row.key],
  );
  if (!conversation.entries && machine && machine.state !== "connected") return <NotConnected machine={machine} />;

  const flashes = row.placed !== undefined && screen.flashing.value.has(row.placed.key);
  return (
    <section
      class={flashes ? "card chat flashes" : "card chat"}
      aria-label={`Chat of ${row.title}`}
      data-state={state}
      data-region
      tabIndex={-1}
    >
      <PathOpener.Provider value={openPath}>
        <Transcript
          conversation={{ ...conversation, state }}
          placeName={`chat ${row.key}`}
          agent={agent}
          box={boxOf(agent).key}
          lastWords={agent.state === "done" || agent.state === "failed" ? agent.text : undefined}
          toTerminal={toTerminal}
        />
      </PathOpener.Provider>
    </section>
  );
}
