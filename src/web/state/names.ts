import type { AgentView } from "../../agents/view.ts";
import { agentTitle, agentWork } from "../../protocol/agent-name.ts";

/** The sidebar shows about this much of a title. */
const SHOWN_LENGTH = 24;

export interface Names {
  /** No two agents of one branch and machine have the same title. */
  title: string;
  /** Where the title's own words begin, if it has a long start that another agent's title has too. */
  differsAt?: number;
}

/** Names each agent so that the person can tell it from the others, even from one that was given the same prompt. */
export function distinctNames(agents: readonly AgentView[]): Map<AgentView, Names> {
  const twins = Map.groupBy(agents, (agent) => JSON.stringify([agentTitle(agent), agentWork(agent), agent.machine]));
  const titled = [...twins.values()].flatMap((all) =>
    all
      .sort((a, b) => (a.seat ?? a.id).localeCompare(b.seat ?? b.id))
      .map((agent, at) => ({ agent, title: all.length > 1 ? `${agentTitle(agent)} (${at + 1})` : agentTitle(agent) })),
  );
  const alike = Map.groupBy(titled, ({ title }) => title.slice(0, SHOWN_LENGTH));
  return new Map(
    [...alike.values()].flatMap((all) => {
      const titles = all.map(({ title }) => title);
      return all.map(({ agent, title }) => [agent, { title, differsAt: firstDifference(title, titles) }]);
    }),
  );
}

/** Returns the start of the word in which the title first differs from the likest of `others`. */
function firstDifference(title: string, others: readonly string[]): number | undefined {
  const words = wordsOf(title);
  const shared = (other: string[]): number => words.findIndex((word, at) => word !== other[at]);
  const from = Math.max(0, ...others.filter((other) => other !== title).map((other) => shared(wordsOf(other))));
  return words.slice(0, from).join("").length || undefined;
}

/** Returns the title as plain text for a narrow place, with most of a shared start left out. */
export function narrowTitle({ title, differsAt }: Names): string {
  const [first = "", ...shared] = wordsOf(title.slice(0, differsAt ?? 0));
  return shared.length > 1 ? `${first.trimEnd()}… ${shared.at(-1)}${title.slice(differsAt)}` : title;
}

function wordsOf(text: string): string[] {
  return text.split(/(?<=[ /_-])/);
}
