import { useLayoutEffect, useState } from "preact/hooks";
import { projectOf } from "../../protocol/agent-name.ts";
import { useLink, useWorld } from "../state/parts.ts";

/** The projects come from this many of each machine's newest conversations. */
const CONVERSATIONS = 100;

export interface Place {
  machine: string;
  folder: string;
}

export interface RecentProject extends Place {
  name: string;
  program: string;
  /** Whether the last task that was started here had a worktree. */
  worktree?: boolean;
}

export function isSamePlace(one: Place, other: Place | undefined): boolean {
  return one.machine === other?.machine && one.folder === other.folder;
}

/**
 * Lists the folders in which the person has started tasks, the latest first, and then those of the agents' own
 * transcripts. The list only grows, so that nothing moves while the person chooses. `isWhole` says that it has all.
 */
export function useProjects(): { projects: RecentProject[]; isWhole: boolean } {
  const link = useLink();
  const machines = useWorld().machines.value;
  const connected = machines.flatMap(({ id, state }) => (state === "connected" ? id : []));
  const [projects, setProjects] = useState<RecentProject[]>([]);
  const [isWhole, setWhole] = useState(false);
  function add(project: Omit<RecentProject, "name">): void {
    const named = { ...project, name: projectOf(project) };
    setProjects((known) => (known.some((one) => isSamePlace(one, project)) ? known : [...known, named]));
  }
  async function readMachine(machine: string, signal: AbortSignal): Promise<void> {
    const query = { machine, limit: CONVERSATIONS, running: true };
    for await (const { project, program } of link.stream("ended.list", query, signal))
      if (project) add({ machine, folder: project, program });
  }
  useLayoutEffect(
    () =>
      link.whileOpen(async (signal) => {
        for (const choice of await link.call("tasks.choices", {})) add(choice);
        await Promise.allSettled(connected.map((machine) => readMachine(machine, signal)));
        if (!signal.aborted) setWhole(true);
      }),
    [connected.join()],
  );
  return { projects: projects.filter(({ machine }) => machines.some(({ id }) => id === machine)), isWhole };
}
