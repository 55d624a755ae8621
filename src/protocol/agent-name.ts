/** The limit for a title, and for the name of a repository or a branch. */
export const MAX_NAME_LENGTH = 120;

interface Named {
  program: string;
  folder: string;
  title?: string;
  repository?: string;
  branch?: string;
}

/** Returns the name of the agent's repository, or else of its folder. */
export function projectOf({ repository, folder }: Pick<Named, "repository" | "folder">): string {
  return repository ?? folder.split("/").findLast(Boolean) ?? folder;
}

/** Returns what the person calls the agent. Until it has a title, that is its program and its branch or project. */
export function agentTitle(agent: Named): string {
  const project = projectOf(agent);
  if (agent.title) return agent.title;
  return agent.branch ? `${agent.program} on ${agent.branch}` : `${agent.program}${project && ` in ${project}`}`;
}

/** Returns what the agent works on, such as `shop · feat/retries`. */
export function agentWork(agent: Named): string {
  return [projectOf(agent), agent.branch].filter(Boolean).join(" · ");
}
