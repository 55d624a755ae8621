import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Since } from "../agent/since.tsx";
import { useConversation } from "../chat/conversation.ts";
import { ReadFault } from "../chat/fault.tsx";
import { Log } from "../chat/log.tsx";
import { NotConnected } from "../shell/outage.tsx";
import { useBrowserState, useLink, useWorld } from "../state/parts.ts";
import { useCall } from "../tasks/use-call.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { asSentence } from "../ui/sentence.tsx";
import { EndedFacts } from "./facts.tsx";
import { Resume } from "./resume.tsx";
import type { Found } from "./use-ended.ts";
import "../chat/chat.css";
import "./conversation.css";

const LOOK_MS = 3000;

/** Shows a conversation from its agent's own transcript, and offers to resume it. */
export function EndedConversation({
  machine,
  program,
  id,
}: {
  machine: string;
  program: string;
  id: string;
}): VNode | null {
  const link = useLink();
  const world = useWorld();
  const [reads, setReads] = useState(0);
  // The conversation may be resumed elsewhere, or its last agent may quit, while the person reads.
  const running = world.agents.value.flatMap((agent) =>
    agent.machine === machine && agent.program === program ? agent.id : [],
  );
  const [known, setKnown] = useState<Found & { agent?: string }>();
  const { fault } = useCall(machine, `${reads} ${running}`, async (signal) =>
    setKnown({ ...(await link.call("ended.find", { machine, program, id }, signal)), machine }),
  );
  // Nothing announces that a program which ovvi does not list has quit.
  useEffect(() => {
    const timer = known?.runs && !known.agent ? setTimeout(setReads, LOOK_MS, reads + 1) : undefined;
    return () => clearTimeout(timer);
  }, [known]);
  const view = world.machine(machine);
  if (view && view.state !== "connected") return <NotConnected machine={view} />;
  if (!known && (fault || !view))
    return (
      <EmptyState title="This conversation cannot be shown">
        <p class="cause">{asSentence(fault ?? "its machine has been removed")}</p>
      </EmptyState>
    );
  if (!known) return null;
  return (
    <section class="card chat ended-conversation" aria-label={`Chat of ${known.title}`} data-region tabIndex={-1}>
      <header>
        <h2 class="name">{known.title}</h2>
        <Since time={known.time} />
        <EndedFacts found={known} />
      </header>
      <Turns found={known} />
      <Resume found={known} changed={() => setReads(reads + 1)} />
    </section>
  );
}

function Turns({ found: { machine, program, source, id } }: { found: Found }): VNode {
  const { visible } = useBrowserState();
  const { entries, older, fault, retry } = useConversation(
    { ended: { machine, program, source } },
    machine,
    visible.value,
  );
  return (
    <>
      <ReadFault fault={fault} retry={retry} />
      {entries ? (
        <Log placeName={`chat ${id}`} entries={entries} older={older} state="ended" sent={0}>
          {null}
        </Log>
      ) : (
        <div class="log" />
      )}
    </>
  );
}
