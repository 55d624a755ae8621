import type { Reporter } from "../client/reporter.ts";
import type { FileChange, SetupContext } from "../setup/change.ts";
import type { Agent } from "./agent.ts";
import type { Hooks } from "./event.ts";
import type { History } from "./history.ts";
import type { OwnChannel } from "./own-channel.ts";
import type { UsageReader } from "./usage.ts";

/**
 * All that is particular to one coding agent. Each large part loads on demand, because no process needs them all. The
 * build puts the rest into the client.
 */
export interface Adapter {
  agent(): Promise<Agent>;
  setup(): Promise<{ setup(context: SetupContext): FileChange[] }>;
  hook(): Promise<Hooks>;
  usage(): Promise<{ usage: UsageReader }>;
  history(): Promise<{ history: History }>;
  channel: OwnChannel;
  reporter?: Reporter;
  /** Set if the agent hides its own dialog while its hook waits, and the person can choose the window in its place. */
  offersApprovals?: boolean;
  /** Set if the agent's settings have no way to allow one of ovvi's tools in every folder. */
  asksForTools?: boolean;
}
