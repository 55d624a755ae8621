import type { VNode } from "preact";
import { projectOf } from "../../protocol/agent-name.ts";
import { waits } from "../../protocol/agent-state.ts";
import { ChangesButton } from "../agent/change-count.tsx";
import { useMachineName, Where } from "../agent/facts.tsx";
import { RowStatus } from "../agent/row-status.tsx";
import { RowTitle } from "../agent/row-title.tsx";
import { programWords } from "../agent/words.ts";
import { useAgentScreen, useHome } from "../state/parts.ts";
import { type Row, rowIdentity } from "../state/rows.ts";
import { useGradually } from "../ui/use-gradually.ts";
import "./projects.css";

const ROW_PX = 44;

/** Lists the agents of all machines by project. The order is by name, so that no row moves when a state changes. */
export function Projects(): VNode {
  const rows = useHome().rows.value.filter(({ agent }) => agent);
  const current = useAgentScreen().row.value;
  const named = rows.map((row) => ({ row, project: (row.agent && projectOf(row.agent)) || "No folder" }));
  // The first collator loads the browser's tables, so it is not made while the page starts.
  let collator: Intl.Collator | undefined;
  function byName(a: string, b: string): number {
    collator ??= new Intl.Collator(undefined, { numeric: true });
    return collator.compare(a, b);
  }
  named.sort(
    (a, b) =>
      byName(a.project, b.project) ||
      byName(a.row.title, b.row.title) ||
      byName(rowIdentity(a.row), rowIdentity(b.row)),
  );
  const drawn = useGradually(named.length, Math.ceil(innerHeight / ROW_PX));
  const projects = Map.groupBy(named.slice(0, drawn), ({ project }) => project);
  return (
    <>
      {[...projects].map(([project, members]) => (
        <section key={project} class="project" aria-label={project} data-steady>
          <h2>{project}</h2>
          <ul>
            {members.map(({ row }) => (
              <AgentLink key={rowIdentity(row)} row={row} isCurrent={row === current} />
            ))}
          </ul>
        </section>
      ))}
    </>
  );
}

function AgentLink({ row, isCurrent }: { row: Row; isCurrent: boolean }): VNode {
  const agentScreen = useAgentScreen();
  const machine = useMachineName(row.machine);
  const { title, agent } = row;
  const [branch, program] = [agent?.title && agent.branch, agent ? programWords(agent, machine) : ""];
  return (
    <li class="agent-link" data-waits={waits(row) || undefined}>
      <button
        type="button"
        class="row"
        aria-current={isCurrent ? "page" : undefined}
        title={[title, branch, program].filter(Boolean).join("\n")}
        onClick={() => agentScreen.open(row)}
      >
        <RowTitle row={row} />
        <RowStatus row={row} bare />
        <span class="source">
          <Where branch={branch} program={program} />
        </span>
      </button>
      <ChangesButton row={row} />
    </li>
  );
}
