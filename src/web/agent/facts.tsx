import type { VNode } from "preact";
import type { AgentView } from "../../agents/view.ts";
import { agentWork } from "../../protocol/agent-name.ts";
import { useWorld } from "../state/parts.ts";
import { contextWords, programWords } from "./words.ts";
import "./facts.css";

/** Returns the name of a remote machine. The listener's own goes without saying. */
export function useMachineName(id: string): string | undefined {
  const machine = useWorld().machine(id);
  return machine?.remote ? machine.name : undefined;
}

/** The line under an agent's title, such as `shop · feat/retries · claude on devbox · 41% of context`. */
export function AgentFacts({ agent }: { agent: AgentView }): VNode {
  const work = agentWork(agent);
  const rest = [programWords(agent, useMachineName(agent.machine)), contextWords(agent)].filter(Boolean).join(" · ");
  return (
    <p class="agent-facts source" title={`${work} · ${rest}\n${agent.folder}`}>
      <span>{work}</span>
      <span>{work ? ` · ${rest}` : rest}</span>
    </p>
  );
}
