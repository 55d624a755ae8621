import { pause } from "../../async/abort.ts";
import type { Services } from "../../commands/context.ts";
import type { Machine } from "../../machine/machine.ts";
import { byUrgency, GAP_WORDS } from "../../protocol/agent-state.ts";
import type { ControlApi } from "./contract.ts";

/** A frozen machine or multiplexer delays the list only this long. */
const SURVEY_MS = 3000;

export function agentsApi({ agents, coverage }: Services, machines: () => Machine[]): ControlApi["agents"] {
  return {
    async list() {
      await Promise.race([coverage.survey(), pause(SURVEY_MS)]);
      const names = new Map(machines().map(({ id, name }) => [id, name]));
      const gaps = [...names].flatMap(([id, name]) => {
        const gap = coverage.gapOf(id);
        return gap ? `${name} ${GAP_WORDS[gap]}` : [];
      });
      const listed = agents.all().toSorted(byUrgency);
      return {
        gaps,
        agents: listed.map(({ id, program, machine, folder, state, since, text, pane, items, ...agent }) => ({
          id,
          program,
          machine: names.get(machine) ?? machine,
          folder,
          repository: agent.repository ?? null,
          branch: agent.branch ?? null,
          title: agent.title ?? null,
          state,
          since: since === undefined ? null : new Date(since).toISOString(),
          text,
          background: agent.background ?? 0,
          pane: pane?.pane ?? null,
          waiting: items,
        })),
      };
    },
  };
}
