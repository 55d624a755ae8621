import type { VNode } from "preact";
import { useCallback, useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { ReachableAgent } from "../../agents/messages/views.ts";
import { stateForPrompts, waits } from "../../protocol/agent-state.ts";
import { boxOf } from "../messages/box.ts";
import { storePlace } from "../reading/stored-place.ts";
import { Retry } from "../shell/outage.tsx";
import { useAgentScreen, useBrowserState, useLink, useScreen, useWorld } from "../state/parts.ts";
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
  const { showsEnd } = useAgentScreen();
  const placeName = `chat ${row.key}`;
  // The person comes to an agent that waits in order to read its news, and not to go on where they left off.
  useMemo(() => waits(row) && storePlace(placeName), []);
  const state = stateForPrompts(agent);
  const openPath = useCallback(
    (path: string, anchor: string) =>
      screen.showOpened(link.call("cards.open", { agent: row.key, words: pathWords(path, anchor) })),
    [row.key],
  );
  const isAway = machine?.state !== "connected";
  const entries = conversation.entries ?? (isAway ? [] : undefined);
  const [atEnd, setAtEnd] = useState(true);
  const isRead = atEnd && (entries !== undefined || conversation.fault !== undefined);
  useLayoutEffect(() => {
    showsEnd.value = isRead;
    return () => {
      showsEnd.value = false;
    };
  }, [isRead]);

  const flashes = row.placed !== undefined && screen.flashing.value.has(row.placed.key);
  return (
    <section
      class={flashes ? "card chat flashes" : "card chat"}
      aria-label={`Chat of ${row.title}`}
      data-state={state}
      data-region
      tabIndex={-1}
    >
      {machine && isAway && (
        <div class="banner" role="status">
          <p>{machine.name} is not connected, so the conversation may be missing or out of date.</p>
          <Retry machine={machine} />
        </div>
      )}
      <PathOpener.Provider value={openPath}>
        <Transcript
          conversation={{ ...conversation, entries, state, unknown: conversation.unknown || isAway }}
          placeName={placeName}
          onEnd={setAtEnd}
          agent={agent}
          box={boxOf(agent).key}
          lastWords={agent.state === "done" || agent.state === "failed" ? agent.text : undefined}
          toTerminal={toTerminal}
        />
      </PathOpener.Provider>
    </section>
  );
}
