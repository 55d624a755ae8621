import type { VNode } from "preact";
import { projectOf } from "../../protocol/agent-name.ts";
import { useMachineName, Where } from "../agent/facts.tsx";
import type { Found } from "./use-ended.ts";

/** The line under a conversation's title, as an agent has it. */
export function EndedFacts({ found }: { found: Found }): VNode {
  const machine = useMachineName(found.machine);
  return (
    <span class="source" title={found.folder}>
      <Where
        project={projectOf(found)}
        branch={found.branch}
        program={`${found.program}${machine ? ` on ${machine}` : ""}`}
      />
    </span>
  );
}
