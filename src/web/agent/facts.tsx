import type { VNode } from "preact";
import type { AgentView } from "../../agents/view.ts";
import { agentWork, projectOf } from "../../protocol/agent-name.ts";
import { useWorld } from "../state/parts.ts";
import { Tail } from "../ui/tail.tsx";
import { contextWords, programWords } from "./words.ts";
import "./facts.css";

/** Returns the name of a remote machine. The listener's own goes without saying. */
export function useMachineName(id: string): string | undefined {
  const machine = useWorld().machine(id);
  return machine?.remote ? machine.name : undefined;
}

/** Says where an agent works. Each part keeps a share of a narrow line, so that none pushes another out. */
export function Where({ project, branch, program }: { project?: string; branch?: string; program: string }): VNode {
  return (
    <span class="agent-where">
      {project && <span>{project}</span>}
      {project && <span> · </span>}
      {branch && <Tail>{branch}</Tail>}
      {branch && <span> · </span>}
      <Tail>{program}</Tail>
    </span>
  );
}

/** The line under an agent's title, such as `shop · feat/retries · claude on devbox · 41% of context`. */
export function AgentFacts({ agent }: { agent: AgentView }): VNode {
  const [program, context] = [programWords(agent, useMachineName(agent.machine)), contextWords(agent)];
  const project = projectOf(agent);
  return (
    <p class="agent-facts source" title={[agentWork(agent), program, context, agent.folder].filter(Boolean).join("\n")}>
      <Where project={project} branch={agent.branch} program={program} />
      {context && <span>{` · ${context}`}</span>}
    </p>
  );
}
