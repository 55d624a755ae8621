import { AGENT_NAMES, type AgentName, isAgentName } from "../protocol/agents.ts";
import type { Environment } from "../protocol/paths.ts";
import type { Adapter } from "./adapter.ts";
import * as adapters from "./adapters.ts";
import type { Agent } from "./agent.ts";
import type { Hooks } from "./event.ts";

export const ADAPTERS: Record<AgentName, Adapter> = adapters;

export function adapterNamed(name?: string): Adapter | undefined {
  return isAgentName(name) ? ADAPTERS[name] : undefined;
}

export async function loadAgent(name: string | undefined): Promise<Agent | undefined> {
  return adapterNamed(name)?.agent();
}

export async function loadAllHooks(): Promise<Map<string, Hooks>> {
  const table = new Map<string, Hooks>();
  for (const name of AGENT_NAMES) table.set(name, await ADAPTERS[name].hook());
  return table;
}

/** Returns the environment of a command or an MCP call, with the pane that it really comes from. */
export function callerEnvironment(inherited: Environment, meta?: Record<string, unknown>): Environment {
  let env = inherited;
  for (const name of AGENT_NAMES) env = ADAPTERS[name].reporter?.callerEnvironment?.(env, meta) ?? env;
  return env;
}
