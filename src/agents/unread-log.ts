import { LOG_ENDING, logName } from "../protocol/agent-log.ts";
import { agentsFolder } from "../protocol/paths.ts";
import type { Asker } from "../session/asker.ts";
import { agentIdOf, agentKey } from "./identity.ts";
import type { Agents } from "./registry.ts";

/** With no file watch, a machine's logs are read once a second. */
const READING_MS = 1500;

/**
 * An agent's first request can overtake the news of its first hook, and would then be nobody's. This waits for that
 * news if the machine has the caller's log.
 */
export async function awaitUnreadLog(agents: Agents, { machine, agent, caller }: Omit<Asker, "cwd">): Promise<void> {
  const sessions = caller?.split(" ") ?? [];
  const isRead = (): boolean =>
    sessions.some((session) => agents.hooked(agentIdOf(agentKey(machine.id, false, agent ?? "", session))));
  if (!agent || isRead()) return;
  const paths = sessions.map((session) => `${agentsFolder("~", "rpc")}/${logName(agent, session)}${LOG_ENDING}`);
  const logs = await Promise.all(paths.map((path) => machine.files.stat({ path }).catch(() => null)));
  if (!logs.some(Boolean)) return;
  for await (const _ of agents.changes.follow(AbortSignal.timeout(READING_MS))) if (isRead()) return;
}
