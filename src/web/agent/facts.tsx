import type { VNode } from "preact";
import type { AgentView } from "../../agents/view.ts";
import { agentWork, projectOf } from "../../protocol/agent-name.ts";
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
  const [program, context] = [programWords(agent, useMachineName(agent.machine)), contextWords(agent)];
  const project = projectOf(agent);
  return (
    <p class="agent-facts source" title={[agentWork(agent), program, context, agent.folder].filter(Boolean).join("\n")}>
      <span class="where">
        <span>{project}</span>
        <span>{agent.branch && ` · ${agent.branch}`}</span>
        <span>{project ? ` · ${program}` : program}</span>
      </span>
      {context && <span>{` · ${context}`}</span>}
    </p>
  );
}
