import { messagesFolder } from "../protocol/paths.ts";
import { namesIn } from "./files.ts";
import { writeToFifo } from "./wake.ts";

/** Returns the pid of the agent whose bell has that file name. */
export function bellOwner(name: string): number | undefined {
  return Number(/^(\d+)\.\d+\.bell$/.exec(name)?.[1]) || undefined;
}

/** Tells an agent's mod or extension that a message waits. */
export function ringBell(home: string, pid: number): void {
  const folder = messagesFolder(home);
  for (const name of namesIn(folder)) if (bellOwner(name) === pid) writeToFifo(`${folder}/${name}`, "\n");
}

/** Returns the pids of the agents whose mod or extension listens now. */
export function listeningAgents(home: string): number[] {
  const folder = messagesFolder(home);
  return namesIn(folder).flatMap((name) => {
    const pid = bellOwner(name);
    return pid && writeToFifo(`${folder}/${name}`, "") ? pid : [];
  });
}
