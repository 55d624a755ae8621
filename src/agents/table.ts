import type { AgentName } from "../protocol/agents.ts";
import type { FileChange, SetupContext } from "../setup/change.ts";
import type { Agent } from "./agent.ts";
import { channel as claude } from "./claude/channel.ts";
import { channel as codex } from "./codex/channel.ts";
import type { Hooks } from "./event.ts";
import type { History } from "./history.ts";
import { channel as opencode } from "./opencode/channel.ts";
import type { OwnChannel } from "./own-channel.ts";
import { channel as pi } from "./pi/channel.ts";
import type { UsageReader } from "./usage.ts";

/** All that is particular to one coding agent. Each large part loads on demand, because no process needs them all. */
interface Adapter {
  agent(): Promise<Agent>;
  setup(): Promise<{ setup(context: SetupContext): FileChange[] }>;
  hook?(): Promise<Hooks>;
  usage(): Promise<{ usage: UsageReader }>;
  history(): Promise<{ history: History }>;
  channel: OwnChannel;
}

const ADAPTERS: Record<AgentName, Adapter> = {
  claude: {
    agent: async () => (await import("./claude/agent.ts")).claude,
    setup: () => import("./claude/setup.ts"),
    hook: () => import("./claude/hook.ts"),
    usage: () => import("./claude/usage.ts"),
    history: () => import("./claude/history.ts"),
    channel: claude,
  },
  codex: {
    agent: async () => (await import("./codex/agent.ts")).codex,
    setup: () => import("./codex/setup.ts"),
    hook: () => import("./codex/hook.ts"),
    usage: () => import("./codex/usage.ts"),
    history: () => import("./codex/history.ts"),
    channel: codex,
  },
  pi: {
    agent: async () => (await import("./pi/agent.ts")).pi,
    setup: () => import("./pi/setup.ts"),
    hook: () => import("./pi/hook.ts"),
    usage: () => import("./pi/usage.ts"),
    history: () => import("./pi/history.ts"),
    channel: pi,
  },
  opencode: {
    agent: async () => (await import("./opencode/agent.ts")).opencode,
    setup: () => import("./opencode/setup.ts"),
    hook: () => import("./opencode/hook.ts"),
    usage: () => import("./opencode/usage.ts"),
    history: () => import("./opencode/history.ts"),
    channel: opencode,
  },
};

export const AGENT_NAMES: readonly string[] = Object.keys(ADAPTERS);

export function adapterNamed(name = ""): Adapter | undefined {
  return Object.hasOwn(ADAPTERS, name) ? ADAPTERS[name as AgentName] : undefined;
}

export async function loadAgent(name: string | undefined): Promise<Agent | undefined> {
  return adapterNamed(name)?.agent();
}

export async function loadAllHooks(): Promise<Map<string, Hooks>> {
  const table = new Map<string, Hooks>();
  for (const [name, { hook }] of Object.entries(ADAPTERS)) if (hook) table.set(name, await hook());
  return table;
}
